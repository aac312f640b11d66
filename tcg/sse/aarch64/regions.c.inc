/*
 * The vector operations, for a code generator that has its own registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/sse/aarch64/regions.h"

void tcg_put_sse(SseDesc desc, TCGReg result, const TCGReg in[4],
                 bool is_checked)
{
    SseFloat f = {
        .desc = desc,
        .result = result,
        .inputs = { in[0], in[1], in[2] },
        .limit = in[3],
        .is_unchecked = !is_checked || afp_is_used(),
    };

    if (sse_is_float(desc)) {
        sse_out_float_result(tcg_ctx, &f);
        sse_end_checked(tcg_ctx, &f);
    } else {
        sse_out_integer(tcg_ctx, desc, result, in[0], in[1], in[2]);
    }
}

void tcg_put_vector_op(TCGOpcode opcode, MemOp vece, TCGReg result,
                       const TCGReg in[2], int64_t constant)
{
    static const int none[TCG_MAX_OP_ARGS];
    TCGArg args[TCG_MAX_OP_ARGS] = { result, in[0], in[1] };

    args[tcg_op_defs[opcode].nb_iargs + 1] = constant;
    tcg_out_vec_op(tcg_ctx, opcode, TCG_TYPE_V128 - TCG_TYPE_V64, vece, args,
                   none);
}

void tcg_put_vector_constant(TCGReg result, uint64_t half)
{
    MemOp vece = MO_8;

    while (dup_const(vece, half) != half) {
        vece++;
    }
    a64_constant(tcg_ctx, vece, result, half);
}
