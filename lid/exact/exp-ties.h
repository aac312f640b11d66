/*
 * Telling when an exponential fell on a tie in its range reduction
 *
 * exp(x) is a table entry 2^(k/128) times a polynomial, where k is the nearest
 * integer to 128 x / ln 2. When that is half-way, x86-64 and AArch64 can pick
 * different k, and then one result in a few hundred differs in its last bit.
 * Such a result is close to 2^(j/256) for an odd j.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_EXACT_EXP_TIES_H
#define LID_EXACT_EXP_TIES_H

#include <stdbool.h>
#include <stdint.h>

/* The top 40 bits of the fraction of the tie in each 256th of [1, 2), or 0. */
extern const uint64_t lid_exp_ties[256];

/* @bits is a normal double. */
static inline bool lid_is_exp_tie(uint64_t bits)
{
    uint64_t fraction = bits << 12 >> 24;

    /* Rounding 128 x / ln 2 moves a tie by under one unit of @fraction. */
    return fraction - lid_exp_ties[fraction >> 32] + 1 <= 2;
}

#endif
