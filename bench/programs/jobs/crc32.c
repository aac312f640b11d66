/*
 * CRC-32C of buffers of many lengths, with the CPU's instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "job.h"

#ifdef __x86_64__
#include <nmmintrin.h>
#define crc_of_word _mm_crc32_u64
#define crc_of_byte _mm_crc32_u8
#else
#include <arm_acle.h>
#define crc_of_word __crc32cd
#define crc_of_byte __crc32cb
#endif

uint32_t crc32c(uint32_t crc, const uint8_t *data, size_t size)
{
    crc = ~crc;
    for (; size >= 8; data += 8, size -= 8) {
        uint64_t word;

        memcpy(&word, data, 8);
        crc = crc_of_word(crc, word);
    }
    while (size--) {
        crc = crc_of_byte(crc, *data++);
    }
    return ~crc;
}

uint64_t run_job(uint64_t seed)
{
    static uint8_t buffer[4096];
    uint32_t crc = seed;

    for (int i = 0; i < 200; i++) {
        buffer[next_random(&seed) % sizeof(buffer)] = crc;
        crc = crc32c(crc, buffer, next_random(&seed) % sizeof(buffer));
    }
    return crc;
}
