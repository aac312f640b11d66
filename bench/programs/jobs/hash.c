/*
 * Hashes: by bytes, by 32-bit words, and by rounds of add, rotate and xor.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "job.h"

#define WORDS 4096

static uint32_t rotate32(uint32_t x, int count)
{
    return x << count | x >> (32 - count);
}

static uint64_t rotate64(uint64_t x, int count)
{
    return x << count | x >> (64 - count);
}

static uint64_t finish(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

uint64_t hash_by_bytes(const uint8_t *data, size_t size, uint64_t hash)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ data[i]) * 0x100000001b3;
    }
    return hash;
}

uint32_t hash_by_words(const uint8_t *data, size_t size, uint32_t hash)
{
    for (size_t i = 0; i + 4 <= size; i += 4) {
        uint32_t word;

        memcpy(&word, data + i, 4);
        hash ^= rotate32(word * 0xcc9e2d51, 15) * 0x1b873593;
        hash = rotate32(hash, 13) * 5 + 0xe6546b64;
    }
    return hash;
}

uint64_t hash_by_rounds(const uint64_t *words, size_t count, uint64_t key)
{
    uint64_t a = key, b = ~key, c = key * 3, d = key * 5;

    for (size_t i = 0; i < count; i++) {
        d ^= words[i];
        a += b;
        c += d;
        b = rotate64(b, 13) ^ a;
        d = rotate64(d, 16) ^ c;
        a = rotate64(a, 32) + d;
        c += b;
        b = rotate64(b, 17) ^ c;
        d = rotate64(d, 21) ^ a;
        c = rotate64(c, 32);
        a ^= words[i];
    }
    return a ^ b ^ c ^ d;
}

uint64_t run_job(uint64_t seed)
{
    static uint64_t words[WORDS];

    for (int pass = 0; pass < 12; pass++) {
        for (int i = 0; i < WORDS; i++) {
            words[i] = finish(seed + i * 0x9e3779b97f4a7c15);
        }
        seed = hash_by_bytes((uint8_t *)words, sizeof(words) / 2, seed);
        seed += hash_by_words((uint8_t *)words, sizeof(words), seed);
        seed = hash_by_rounds(words, WORDS, seed);
    }
    return seed;
}
