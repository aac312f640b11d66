/*
 * Floating-point results that x86 does not share with Arm
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/exact-float.h"
#include "fpu/softfloat.h"

typedef struct float_status *Status;

#define DEFINE_COMPUTE(type)                                                \
static type compute_##type(FloatOperation operation, type a, type b,        \
                           type c, Status status)                           \
{                                                                           \
    static typeof(type##_add) *const binary[] = {                           \
        type##_add, type##_sub, type##_mul, type##_div,                     \
        type##_max, type##_min, type##_maxnum, type##_minnum,               \
    };                                                                      \
                                                                            \
    if (operation >= FLOAT_FUSED) {                                         \
        return type##_muladd(operation & 1 ? type##_chs(a) : a, b,          \
                             operation & 2 ? type##_chs(c) : c, 0, status); \
    }                                                                       \
    return operation == FLOAT_SQRT ? type##_sqrt(a, status)                 \
                                   : binary[operation](a, b, status);       \
}

DEFINE_COMPUTE(float32)
DEFINE_COMPUTE(float64)

static uint64_t lane_of(const HostVector *vector, bool is_double, int i)
{
    return is_double ? vector->doubles[i] : vector->singles[i];
}

/*
 * Whether the host has only passed on a quiet NaN, beside finite operands. Data
 * with one NaN often has many.
 */
static bool host_is_right(const HostVector *vectors, ExactFloat what, int i)
{
    uint64_t infinity = what.is_double ? float64_infinity : float32_infinity;
    uint64_t magnitude = what.is_double ? INT64_MAX : INT32_MAX;
    uint64_t result = lane_of(&vectors[what.result], what.is_double, i);
    const uint8_t operands[] = { what.a, what.b, what.c };
    bool is_passed_on = false;

    if (what.operation >= FLOAT_MAX && what.operation != FLOAT_FUSED) {
        return false;
    }
    for (int n = 0; n < 2 + (what.operation == FLOAT_FUSED); n++) {
        uint64_t operand = lane_of(&vectors[operands[n]], what.is_double, i);

        if (operand != result && (operand & magnitude) >= infinity) {
            return false;
        }
        is_passed_on |= operand == result;
    }
    return is_passed_on && (result & magnitude) > infinity;
}

void compute_exactly(CPUARMState *env, HostVector *vectors, ExactFloat what)
{
    float_status *status = &env->vfp.fp_status[FPST_A64];
    const HostVector *a = &vectors[what.a], *b = &vectors[what.b];
    const HostVector *c = &vectors[what.c];
    HostVector *result = &vectors[what.result];

    for (int i = 0; i < what.lanes; i++) {
        if (host_is_right(vectors, what, i)) {
            continue;
        }
        if (what.is_double) {
            result->doubles[i] = compute_float64(
                what.operation, a->doubles[i], b->doubles[i], c->doubles[i],
                status);
        } else {
            result->singles[i] = compute_float32(
                what.operation, a->singles[i], b->singles[i], c->singles[i],
                status);
        }
    }
}
