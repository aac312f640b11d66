/*
 * The SSE operations on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/aarch64/features.h"
#include "tcg/regions.h"
#include "encode.c.inc"
#include "shuffle.c.inc"
#include "sha.c.inc"
#include "integer.c.inc"
#include "fallback.c.inc"
#include "float.c.inc"
#include "regions.c.inc"

#define SSE_HOST_REORDERS true

bool tcg_can_emit_sse(SseOp op)
{
    switch (op) {
    case SSE_AES:
        return cpuinfo & CPUINFO_AES;
    case SSE_CARRYLESS_MUL:
        return cpuinfo & CPUINFO_PMULL;
    default:
        return !sse_is_sha(op) || (region_features & HAS_SHA);
    }
}

/* Even with FEAT_LSE2, a Q register counts as two accesses. */
bool tcg_sse_access_is_atomic(void)
{
    return false;
}

static TCGv_vec sse_float_constant(MemOp vece, uint32_t f32, uint64_t f64)
{
    return tcg_constant_vec(TCG_TYPE_V128, vece, vece == MO_32 ? f32 : f64);
}

/* What an operation's check compares with. As an input, it is loaded once. */
static TCGv_vec sse_host_limit(SseDesc desc, TCGv_vec flush_limit)
{
    if (afp_is_used() && desc.op != SSE_TO_INT32 && desc.op != SSE_TO_INTEGER) {
        return NULL;
    }
    switch (desc.op) {
    case SSE_FADD:
    case SSE_FSUB:
    case SSE_FADDSUB:
        /* A small sum is exact, so it matters only if it must be flushed. */
        return flush_limit;
    case SSE_FMUL:
    case SSE_FDIV:
    case SSE_FMA:
    case SSE_FNARROW:
        return sse_float_constant(sse_result_desc(desc).vece,
                                  0x00800000, 0x0010000000000000);
    case SSE_TO_INT32:
    case SSE_TO_INTEGER:
        /* 2^63; or 2^31, less one for a double, which may round up to it. */
        return desc.imm & SSE_WIDE
            ? sse_float_constant(desc.vece, 0x5f000000, 0x43e0000000000000)
            : sse_float_constant(desc.vece, 0x4f000000, 0x41dfffffffc00000);
    default:
        return NULL;
    }
}

static TCGConstraintSetIndex sse_host_constraints(SseDesc desc)
{
    if (sse_writes_gpr(desc)) {
        return C_O1_I4(r, w, w, w, w);
    } else if (desc.op == SSE_FROM_GPR) {
        return C_O1_I4(w, w, r, w, w);
    } else if (sse_reads_gpr(desc)) {
        return C_O1_I4(w, 0, r, w, w);
    } else if (desc.scalar) {
        return C_O1_I4(w, 0, w, w, w);
    }
    return C_N1_I4(w, w, w, w, w);
}

static TCGConstraintSetIndex sse_access_constraints(bool is_load, bool checked)
{
    if (checked) {
        return is_load ? C_O1_I2(w, r, r) : C_O0_I3(w, r, r);
    }
    return is_load ? C_O1_I2(w, rZ, rZ) : C_O0_I3(w, rZ, rZ);
}

static const AArch64Insn sse_access_insns[][2] = {
    [MO_32] = { I3312_STRVS, I3312_LDRVS },
    [MO_64] = { I3312_STRVD, I3312_LDRVD },
    [MO_128] = { I3312_STRVQ, I3312_LDRVQ },
};

static void sse_out_checked_access(TCGContext *s, TCGReg data, HostAddress h,
                                   MemOp memop, bool is_load)
{
    tcg_out_ldst_r(s, sse_access_insns[memop & MO_SIZE][is_load], data,
                   h.base, h.index_ext, h.index);
}

static void sse_out_access(TCGContext *s, TCGReg data, HostOperand operand,
                           MemOp size, bool is_load)
{
    tcg_out_access(s, sse_access_insns[size][is_load], data, operand, size);
}

static void sse_out_op(TCGContext *s, SseDesc desc, const TCGArg *args)
{
    if (sse_is_float(desc)) {
        sse_out_float(s, desc, args);
    } else {
        sse_out_integer(s, desc, args[0], args[1], args[2], args[3]);
    }
}
