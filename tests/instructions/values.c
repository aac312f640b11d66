/*
 * Seeded values for registers and memory, rich in boundary cases.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "values.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define POOL_WORDS 4096

static uint64_t rng, pools[POOL_COUNT][POOL_WORDS];

void set_seed(uint64_t seed)
{
    rng = seed;
}

uint64_t next(void)
{
    rng = rng * 6364136223846793005u + 1442695040888963407u;
    return (rng ^ rng >> 32) * 0x9e3779b97f4a7c15u >> 11 ^ rng << 40;
}

static uint64_t random_float(int exponent_bits, int fraction_bits)
{
    uint64_t top = (1u << exponent_bits) - 1, bias = top / 2;
    uint64_t ones = (1ull << fraction_bits) - 1;
    uint64_t exponents[] = {
        0, 0, 0, 1, 1, 2, top, top, top - 1, bias, bias - 1, bias - 1,
        bias / 2, bias / 2 + 1, bias + 30, bias + 31, bias + 62, bias + 63,
        bias - 127, bias - 126, bias + 127, bias + fraction_bits, next() & top,
    };
    uint64_t fractions[] = {
        0, 0, 0, 1, ones, ones - 1, ones / 2 + 1, ones << next() % 32,
        next() << (fraction_bits - 3), next(),
    };
    uint64_t exponent = exponents[next() % ARRAY_SIZE(exponents)];
    uint64_t fraction = fractions[next() % ARRAY_SIZE(fractions)];

    if (next() % 2) {
        exponent = bias - 4 + next() % 12;
    }
    return ((next() & 1) << exponent_bits | exponent) << fraction_bits |
           (fraction & ones);
}

static uint64_t random_integer(void)
{
    static const uint8_t bytes[] = { 0, 0, 0, 1, 0x7f, 0x80, 0x80, 0xff };
    uint64_t value = 0;

    switch (next() % 6) {
    case 0:
        return next() % 70;
    case 1:
        return next() % 40 << 32 | next() % 40;
    case 2:
        return (1ull << next() % 8 * 8 << 7) - next() % 2;
    case 3:
        for (int i = 0; i < 8; i++) {
            value = value << 8 | bytes[next() % ARRAY_SIZE(bytes)];
        }
        return value;
    default:
        return next();
    }
}

static uint64_t tame_float(int exponent_bits, int fraction_bits)
{
    uint64_t exponent = (1u << (exponent_bits - 1)) - 4 + next() % 6;
    uint64_t fraction = next() << (next() % 4 ? 0 : fraction_bits - 3);

    if (next() % 24 == 0) {
        return random_float(exponent_bits, fraction_bits);
    }
    return ((uint64_t)(next() % 4 == 0) << exponent_bits | exponent)
           << fraction_bits | (fraction & ((1ull << fraction_bits) - 1));
}

void fill_pools(void)
{
    for (int i = 0; i < POOL_WORDS; i++) {
        pools[DOUBLES][i] = random_float(11, 52);
        pools[TAME_DOUBLES][i] = tame_float(11, 52);
        pools[FLOATS][i] = random_float(8, 23) << 32 | random_float(8, 23);
        pools[TAME_FLOATS][i] = tame_float(8, 23) << 32 | tame_float(8, 23);
        pools[INTEGERS][i] = random_integer();
        pools[ANY][i] = pools[next() % ANY][i];
    }
}

void draw(void *to, size_t size, Pool pool)
{
    memcpy(to, &pools[pool][next() % (POOL_WORDS - size / 8)], size);
}
