/*
 * The SSE operations in software, for inputs that the host's FPU gets wrong.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "fpu/softfloat.h"
#include "target/i386/fpu/traps.h"
#include "tcg/regions.h"
#include "tcg/sse/ops.h"

/* Calls the float32 or the float64 function, as `desc` says. */
#define FLOAT_OP(name, ...) \
    (desc.vece == MO_32 ? float32_##name(__VA_ARGS__) \
                        : float64_##name(__VA_ARGS__))

static uint64_t to_integer(SseDesc desc, uint64_t value, float_status *status)
{
    FloatRoundMode mode = desc.imm & SSE_TRUNCATE
        ? float_round_to_zero : get_float_rounding_mode(status);
    int old_flags = get_float_exception_flags(status);
    bool wide = desc.imm & SSE_WIDE;
    uint64_t result;

    set_float_exception_flags(0, status);
    result = wide ? FLOAT_OP(to_int64_scalbn, value, mode, 0, status)
                  : (uint32_t)FLOAT_OP(to_int32_scalbn, value, mode, 0, status);
    if (get_float_exception_flags(status) & float_flag_invalid) {
        result = BIT_ULL(wide ? 63 : 31);
    }
    float_raise(old_flags, status);
    return result;
}

/* Raises no flags. */
static float32 reciprocal(SseDesc desc, float32 value, float_status status)
{
    if (desc.op == SSE_FRSQRT) {
        value = float32_sqrt(value, &status);
    }
    return float32_div(float32_one, value, &status);
}

static uint64_t fused(SseDesc desc, const uint64_t in[3], bool odd,
                      float_status *status)
{
    int subtract = odd ? SSE_FMA_SUBTRACT_ODD : SSE_FMA_SUBTRACT_EVEN;
    int flags = desc.imm & subtract ? float_muladd_negate_c : 0;

    if (desc.imm & SSE_FMA_NEGATE_PRODUCT) {
        flags |= float_muladd_negate_product;
    }
    return FLOAT_OP(muladd, in[sse_fma_input(desc, 0)],
                    in[sse_fma_input(desc, 1)], in[sse_fma_input(desc, 2)],
                    flags, status);
}

static uint64_t compute(SseDesc desc, const uint64_t in[3], bool odd,
                        float_status *status)
{
    switch (desc.op) {
    case SSE_FADD:
        return FLOAT_OP(add, in[0], in[1], status);
    case SSE_FSUB:
        return FLOAT_OP(sub, in[0], in[1], status);
    case SSE_FADDSUB:
        desc.op = odd ? SSE_FADD : SSE_FSUB;
        return compute(desc, in, odd, status);
    case SSE_FMUL:
        return FLOAT_OP(mul, in[0], in[1], status);
    case SSE_FDIV:
        return FLOAT_OP(div, in[0], in[1], status);
    case SSE_FMA:
        return fused(desc, in, odd, status);
    case SSE_FSQRT:
        return FLOAT_OP(sqrt, in[1], status);
    case SSE_FRCP:
    case SSE_FRSQRT:
        return reciprocal(desc, in[1], *status);
    case SSE_FNARROW:
        return float64_to_float32(in[1], status);
    case SSE_TO_INT32:
    case SSE_TO_INTEGER:
        return to_integer(desc, in[1], status);
    default:
        g_assert_not_reached();
    }
}

/* A region looks for traps in the host's flags alone. */
static void show_traps_to_host(CPUX86State *env)
{
    uint32_t earlier = env->mxcsr;

    env->mxcsr &= ~MXCSR_FLAGS;
    update_mxcsr_from_sse_status(env);
    host_fpu_set_status(host_fpu_status() |
                        (host_fpu_status_for(env->mxcsr & MXCSR_FLAGS) &
                         env->host_fpu.trapping));
    env->mxcsr |= earlier;
}

void sse_compute_exactly(CPUX86State *env, SseCall *call)
{
    SseDesc desc = call->desc;
    int count = desc.scalar ? 1 : 16 >> desc.vece;
    bool narrows = desc.op == SSE_FNARROW || desc.op == SSE_TO_INT32;
    SseValue result = { };

    /* If every real underflow comes here, only the last attempt can be lost. */
    if (!regions_in_use || (env->hflags & HF_SSE_CAREFUL_MASK)) {
        host_fpu_forget_underflow();
    }

    for (int i = 0; i < count; i++) {
        uint64_t in[3], out;

        for (int n = 0; n < 3; n++) {
            in[n] = desc.vece == MO_32 ? call->values[n].u32[i]
                                       : call->values[n].u64[i];
        }
        out = compute(desc, in, i & 1, &env->sse_status);
        if (desc.scalar || (desc.vece == MO_64 && !narrows)) {
            result.u64[i] = out;
        } else {
            result.u32[i] = out;
        }
    }
    call->values[0] = result;
    if (env->hflags & HF_SSE_TRAPS_MASK) {
        show_traps_to_host(env);
    }
}
