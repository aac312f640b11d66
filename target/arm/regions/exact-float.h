/*
 * Floating-point results that x86 does not share with Arm
 *
 * They are NaNs, and the underflow of what rounds to the smallest normal
 * number.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_EXACT_FLOAT_H
#define TARGET_ARM_REGIONS_EXACT_FLOAT_H

#include "cpu.h"

typedef enum FloatOperation {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_MAX,
    FLOAT_MIN,
    FLOAT_MAX_NUMBER,
    FLOAT_MIN_NUMBER,
    FLOAT_SQRT,
    /* a * b + c. Adding 1 negates a, and adding 2 negates c. */
    FLOAT_FUSED = 12,
} FloatOperation;

/* The last four are the host's vector registers. */
typedef union ExactFloat {
    struct {
        unsigned operation:4, is_double:1, lanes:3;
        unsigned result:4, a:4, b:4, c:4;
    };
    uint32_t word;
} ExactFloat;

typedef union HostVector {
    float32 singles[4];
    float64 doubles[2];
} HostVector;

void compute_exactly(CPUARMState *env, HostVector *vectors, ExactFloat what);

#endif
