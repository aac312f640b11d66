/*
 * What tcg/optimize.c needs to know of our operations.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/ops.h"

static void fold_narrow(OptContext *ctx, TCGOp *op, const TCGOpDef *def)
{
    for (int i = def->nb_oargs; i < def->nb_oargs + def->nb_iargs; i++) {
        if (arg_is_const(op->args[i])) {
            op->args[i] = arg_new_constant(ctx, arg_info(op->args[i])->val);
        }
    }
    if (def->nb_oargs) {
        ctx->type = TCG_TYPE_I64;
        fold_masks_z(ctx, op,
                     op->opc == INDEX_op_setcond_i32 ? 1 : UINT32_MAX);
    }
}

static void fold_sized_result(OptContext *ctx, TCGOp *op, MemOp memop)
{
    int bits = 8 * memop_size(memop);

    if (memop & MO_SIGN) {
        fold_masks_s(ctx, op, MAKE_64BIT_MASK(bits - 1, 65 - bits));
    } else {
        fold_masks_z(ctx, op, MAKE_64BIT_MASK(0, bits));
    }
}

/* Returns true if that is all there is to do for @op. */
static bool fold_our_op(OptContext *ctx, TCGOp *op, const TCGOpDef *def)
{
    if (def->flags & (TCG_OPF_SIDE_EFFECTS | TCG_OPF_BB_END)) {
        /* Barriers must not merge across it. */
        finish_bb(ctx);
    }
    if (ctx->type == TCG_TYPE_I32 && TCGOP_FLAGS(op) == TCGOP_NARROW) {
        fold_narrow(ctx, op, def);
        return true;
    }
    if (op->opc == INDEX_op_lea || op->opc == INDEX_op_guest_load) {
        fold_sized_result(ctx, op, op->args[5]);
        return true;
    }
    return false;
}
