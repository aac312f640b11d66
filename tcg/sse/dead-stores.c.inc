/*
 * Removes stores of vector registers to env that nothing can observe.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* Whether @op may read a vector in env, or lead to something that does. */
static bool sse_op_observes_env(const TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_ld8u_i32 ... INDEX_op_ld_i32:
    case INDEX_op_ld8u_i64 ... INDEX_op_ld_i64:
    case INDEX_op_dupm_vec:
        return true;
    default:
        return tcg_op_defs[op->opc].flags &
               (TCG_OPF_BB_END | TCG_OPF_CALL_CLOBBER | TCG_OPF_SIDE_EFFECTS);
    }
}

/* Runs after the optimizer, which has turned most loads into moves. */
static void sse_remove_dead_stores(TCGContext *s)
{
    TCGArg env = tcgv_ptr_arg(tcg_env), overwritten[32];
    TCGOp *op, *previous;
    int count = 0;

    if (!sse_block_has_ops) {
        return;
    }
    sse_block_has_ops = false;

    QTAILQ_FOREACH_REVERSE_SAFE(op, &s->ops, link, previous) {
        int i = 0;

        if (op->opc != INDEX_op_ld_vec && op->opc != INDEX_op_st_vec) {
            count = sse_op_observes_env(op) ? 0 : count;
            continue;
        }
        if (op->args[1] != env || TCGOP_TYPE(op) != TCG_TYPE_V128) {
            count = 0;
            continue;
        }
        /* Such accesses are aligned, so they overlap only if they coincide. */
        while (i < count && overwritten[i] != op->args[2]) {
            i++;
        }
        if (i < count && op->opc == INDEX_op_st_vec) {
            tcg_op_remove(s, op);
        } else if (i < count) {
            overwritten[i] = overwritten[--count];
        } else if (op->opc == INDEX_op_st_vec &&
                   count < ARRAY_SIZE(overwritten)) {
            overwritten[count++] = op->args[2];
        }
    }
}
