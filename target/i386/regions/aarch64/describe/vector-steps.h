/*
 * An SSE or AVX instruction, as steps on 128-bit lanes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_VECTOR_STEPS_H
#define TARGET_I386_REGIONS_AARCH64_VECTOR_STEPS_H

#include "tcg/sse/ops.h"

/* A home is one lane of a guest register. The high ones live in env. */
enum { HIGH_LANE = CPU_NB_REGS, HOME_COUNT = 2 * CPU_NB_REGS };

typedef enum StepKind {
    FROM_HOME,          /* the number is the home */
    FROM_CONSTANT,      /* it is each half of the value */
    FROM_ENV,           /* it is an offset */
    FROM_MEMORY,        /* it is the lane */
    BY_TCG,             /* it is a shift's count, or a condition */
    BY_SSE,
    BY_MERGE,           /* the first input's low element, in the second */
} StepKind;

typedef struct Step {
    uint8_t kind;
    uint8_t opcode;             /* TCG's */
    SseDesc desc;
    int64_t number;
    struct Step *in[4];         /* as in tcg/sse/ops.h, then the limit */
    struct Step *next;
    struct Value *value;        /* in the run that is being emitted */
} Step;

typedef enum Output {
    TO_HOME,
    TO_MEMORY,
    /* For these the results are steps that give integers. */
    TO_INTEGER,
    TO_TEST_FLAGS,
    TO_FLOAT_FLAGS,
} Output;

typedef struct VectorInsn {
    Step *steps;
    Step *results[2];
    uint32_t reads;             /* a bit for each home */
    uint8_t output;
    uint8_t home;
    uint8_t memory_size;        /* of a vector operand */
    uint8_t alignment;          /* in bytes, or 0 if any will do */
    bool has_memory;
    bool clears_high_lane;
    bool is_atomic;
    bool is_exclusive;          /* which makes it atomic without FEAT_LSE2 */
    bool is_float;
} VectorInsn;

/* Whether AArch64 may give another NaN than x86 does. */
static inline bool makes_nans(SseDesc desc)
{
    return (desc.op >= SSE_FADD && desc.op <= SSE_FDIV) ||
           desc.op == SSE_FADDSUB || desc.op == SSE_FMA || desc.op == SSE_FSQRT;
}

#endif
