/*
 * The guest's vector registers, around TCG's blocks on an AArch64 host.
 *
 * Regions keep them in the host's, but TCG's code and helpers want them in env.
 * A block that has any use for them there saves them first and loads them last.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/sigcontext.h>

/* With more calls than this, saving around each would cost more. */
#define MAX_CALLS_SAVED_APART 2

static intptr_t vectors_offset, vectors_stride;
static bool block_saves_vectors;

void tcg_pin_vectors(intptr_t offset, intptr_t stride)
{
    vectors_offset = offset;
    vectors_stride = stride;
}

static void tcg_out_call_stub(TCGContext *s, int stub)
{
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0,
               LINKS_OFFSET(host_stubs[stub]));
    tcg_out_insn(s, 3207, BLR, TCG_REG_TMP0);
}

/* These two use only the temporary registers. */

static void tcg_out_save_vectors(TCGContext *s)
{
    for (int i = 0; i < PINNED_VECTORS; i++) {
        tcg_out_st(s, TCG_TYPE_V128, TCG_REG_V0 + i, TCG_AREG0,
                   vectors_offset + i * vectors_stride);
    }
    tcg_out_movi(s, TCG_TYPE_I32, TCG_REG_TMP0, true);
    tcg_out_ldst(s, I3312_STRB, TCG_REG_TMP0, TCG_AREG0,
                 LINKS_OFFSET(vectors_are_in_env), MO_8);
    /* A helper may leave by longjmp(). */
    tcg_out_st(s, TCG_TYPE_PTR, REG_RETURN_STACK, TCG_AREG0,
               LINKS_OFFSET(returns.top));
}

static void tcg_out_load_vectors(TCGContext *s)
{
    for (int i = 0; i < PINNED_VECTORS; i++) {
        tcg_out_ld(s, TCG_TYPE_V128, TCG_REG_V0 + i, TCG_AREG0,
                   vectors_offset + i * vectors_stride);
    }
    tcg_out_ldst(s, I3312_STRB, TCG_REG_XZR, TCG_AREG0,
                 LINKS_OFFSET(vectors_are_in_env), MO_8);
}

/* TCG's prologue leaves D8 to D15 alone, since TCG never uses them. */
static void tcg_out_move_host_vectors(TCGContext *s, bool save)
{
    for (int i = 0; i < 8; i++) {
        tcg_out_ldst(s, save ? I3312_STRVD : I3312_LDRVD, (TCG_REG_V8 + i) & 31,
                     TCG_AREG0, LINKS_OFFSET(host_saved[i]), MO_64);
    }
}

static bool is_vector_in_env(TCGArg base, uintptr_t offset)
{
    return arg_temp(base) == tcgv_ptr_temp(tcg_env) &&
           offset - vectors_offset < PINNED_VECTORS * vectors_stride;
}

static bool op_uses_vectors(const TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    bool accesses_host = (op->opc >= INDEX_op_ld8u_i32 &&
                          op->opc <= INDEX_op_st_i32) ||
                         (op->opc >= INDEX_op_ld8u_i64 &&
                          op->opc <= INDEX_op_st_i64);

    /* Some scalar operations borrow one too, but only one of the last. */
    return (def->flags & TCG_OPF_VECTOR) || TCGOP_TYPE(op) >= TCG_TYPE_V64 ||
           (accesses_host && is_vector_in_env(op->args[1], op->args[2])) ||
           (op->opc == INDEX_op_add_i64 &&
            is_vector_in_env(op->args[1], arg_temp(op->args[2])->val));
}

static bool call_needs_vectors(const TCGOp *op)
{
    return !(tcg_call_flags((TCGOp *)op) &
             (TCG_CALL_ENDS_VECTORS | TCG_CALL_KEEPS_PINS));
}

static void tcg_out_begin_block(TCGContext *s)
{
    const TCGLabel *end_of_slow_path = NULL;
    const TCGOp *op;
    int calls = 0;

    block_saves_vectors = false;
    if (!regions_in_use) {
        return;
    }
    QTAILQ_FOREACH(op, &s->ops, link) {
        /* What a branch always skips is rare, so its calls do not count. */
        if (op->opc == INDEX_op_br) {
            end_of_slow_path = arg_label(op->args[0]);
        } else if (op->opc == INDEX_op_set_label &&
                   arg_label(op->args[0]) == end_of_slow_path) {
            end_of_slow_path = NULL;
        }
        if (op->opc == INDEX_op_call
            ? call_needs_vectors(op) && !end_of_slow_path &&
              ++calls > MAX_CALLS_SAVED_APART
            : op_uses_vectors(op)) {
            block_saves_vectors = true;
            tcg_out_call_stub(s, STUB_SAVE_VECTORS);
            return;
        }
    }
}

static void tcg_out_before_call(TCGContext *s, const TCGOp *op)
{
    if (regions_in_use && !block_saves_vectors && call_needs_vectors(op)) {
        tcg_out_call_stub(s, STUB_SAVE_VECTORS);
    }
}

static void tcg_out_after_call(TCGContext *s, const TCGOp *op)
{
    if (regions_in_use && !block_saves_vectors && call_needs_vectors(op)) {
        tcg_out_call_stub(s, STUB_LOAD_VECTORS);
    }
}

static void tcg_out_before_exit(TCGContext *s)
{
    if (block_saves_vectors) {
        tcg_out_call_stub(s, STUB_LOAD_VECTORS);
    }
}

static void save_vectors_from_context(CPUState *cpu, const ucontext_t *context)
{
    /* The kernel always puts this record first. */
    const struct fpsimd_context *record =
        (const void *)context->uc_mcontext.__reserved;

    if (regions_in_use && !cpu->neg.links.vectors_are_in_env) {
        for (int i = 0; i < PINNED_VECTORS; i++) {
            memcpy((void *)cpu_env(cpu) + vectors_offset + i * vectors_stride,
                   &record->vregs[i], sizeof(record->vregs[i]));
        }
    }
}
