/*
 * Floating-point results that x86 does not share with Arm
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/exact-float.h"
#include "fpu/softfloat.h"

#define DEFINE_COMPUTE(type)                                                \
static type compute_##type(FloatOperation operation, type a, type b,        \
                           type c, float_status *status)                    \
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

void compute_exactly(CPUARMState *env, HostVector *vectors, ExactFloat what)
{
    float_status *status = &env->vfp.fp_status[FPST_A64];
    HostVector a = vectors[what.a], b = vectors[what.b], c = vectors[what.c];
    HostVector *result = &vectors[what.result];

    for (int i = 0; i < what.lanes; i++) {
        if (what.is_double) {
            result->doubles[i] = compute_float64(
                what.operation, a.doubles[i], b.doubles[i], c.doubles[i],
                status);
        } else {
            result->singles[i] = compute_float32(
                what.operation, a.singles[i], b.singles[i], c.singles[i],
                status);
        }
    }
}
