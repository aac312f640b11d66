/*
 * Multiplication, addition and subtraction of 2048-bit numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "job.h"

#define LIMBS 32

typedef unsigned __int128 Wide;

uint64_t big_add(uint64_t *sum, const uint64_t *a, const uint64_t *b, int limbs)
{
    uint64_t carry = 0;

    for (int i = 0; i < limbs; i++) {
        Wide wide = (Wide)a[i] + b[i] + carry;

        sum[i] = wide;
        carry = wide >> 64;
    }
    return carry;
}

uint64_t big_subtract(uint64_t *difference, const uint64_t *a,
                      const uint64_t *b, int limbs)
{
    uint64_t borrow = 0;

    for (int i = 0; i < limbs; i++) {
        uint64_t limb, first = __builtin_sub_overflow(a[i], b[i], &limb);

        borrow = first + __builtin_sub_overflow(limb, borrow, &difference[i]);
    }
    return borrow;
}

void big_multiply(uint64_t *product, const uint64_t *a, const uint64_t *b,
                  int limbs)
{
    memset(product, 0, limbs * sizeof(*product));
    for (int i = 0; i < limbs; i++) {
        uint64_t carry = 0;

        for (int j = 0; j < limbs; j++) {
            Wide wide = (Wide)a[i] * b[j] + product[i + j] + carry;

            product[i + j] = wide;
            carry = wide >> 64;
        }
        product[i + limbs] = carry;
    }
}

uint64_t run_job(uint64_t seed)
{
    uint64_t a[LIMBS], b[LIMBS], product[2 * LIMBS], carries = 0;

    for (int i = 0; i < LIMBS; i++) {
        next_random(&seed);
        a[i] = seed;
        b[i] = seed * seed;
    }
    for (int step = 0; step < 200; step++) {
        big_multiply(product, a, b, LIMBS);
        for (int fold = 0; fold < 8; fold++) {
            carries += big_add(a, a, product + LIMBS, LIMBS);
            carries += big_subtract(b, product, a, LIMBS);
        }
    }
    return a[LIMBS - 1] + b[0] + carries;
}
