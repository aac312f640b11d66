/*
 * Makes a block compare its guest bytes with those that it was made from.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define HELPER_H "target/i386/check-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

static vaddr second_page(const DisasContext *s)
{
    return (s->base.pc_first | ~TARGET_PAGE_MASK) + 1;
}

/* The translator reads such code from a copy. */
static bool block_is_checked(const DisasContext *s)
{
    void *const *source = s->base.host_addr;

    return (source[0] && source[0] != g2h_untagged(s->base.pc_first)) ||
           (source[1] && source[1] != g2h_untagged(second_page(s)));
}

/* A store may change what follows, and a branch or helper may wait for that. */
static bool last_insn_ends_stretch(const DisasContext *s)
{
    for (const TCGOp *op = s->prev_insn_start; op; op = QTAILQ_NEXT(op, link)) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];

        if (op->opc == INDEX_op_call || (def->flags & TCG_OPF_BB_END) ||
            ((def->flags & TCG_OPF_SIDE_EFFECTS) && !def->nb_oargs)) {
            return true;
        }
    }
    return false;
}

/* Call after an instruction's insn_start. */
static void checks_note_insn(DisasContext *s)
{
    TraceState *trace = &s->trace;

    if (s->base.num_insns > 1 &&
        !(block_is_checked(s) && last_insn_ends_stretch(s))) {
        return;
    }
    trace->stretches[trace->stretch_count++] = (Stretch) {
        .start = s->base.pc_next,
        .insn_start = tcg_last_op(),
        .recipe = current_recipe(s),
        .recipe_is_stored = !s->cc_op_dirty,
        .sp_lag = trace->sp_lag,
    };
    if (trace->stretch_count == MAX_STRETCHES) {
        s->base.max_insns = s->base.num_insns;
    }
}

static uint64_t decoded_bytes(const DisasContext *s, vaddr start, int size)
{
    uint64_t value = 0;

    for (vaddr at = start + size; at-- > start;) {
        const uint8_t *byte = at < second_page(s)
            ? s->base.host_addr[0] + (at - s->base.pc_first)
            : s->base.host_addr[1] + (at - second_page(s));

        value = value << 8 | *byte;
    }
    return value;
}

/* To take fewer loads, this may reach back into the block, but never on. */
static void gen_compare_bytes(DisasContext *s, vaddr at, vaddr end,
                              TCGLabel *changed)
{
    static void (*const loads[])(TCGv_i64, TCGv_ptr, tcg_target_long) = {
        tcg_gen_ld8u_i64, tcg_gen_ld16u_i64, tcg_gen_ld32u_i64, tcg_gen_ld_i64,
    };
    vaddr first = s->base.pc_first;
    TCGv actual = s->trace.scratch[0];

    while (at < end) {
        int size = MIN(pow2ceil(MIN(end - at, 8)), pow2floor(end - first));

        at = MIN(at, end - size);
        loads[ctz32(size)](actual, tcg_constant_ptr(g2h_untagged(first)),
                           at - first);
        gen_branch_if((Condition) {
            TCG_COND_NE, actual, tcg_constant_tl(decoded_bytes(s, at, size)),
            .narrow = size < 8,
        }, changed);
        at += size;
    }
}

static void gen_spend_credit(DisasContext *s, TCGLabel *spent)
{
    int32_t *credit = busy_page_credit(s->base.pc_first);
    TCGv left = s->trace.scratch[0];

    if (credit) {
        tcg_gen_ld32s_tl(left, tcg_constant_ptr(credit), 0);
        tcg_gen_subi_tl(left, left, 1);
        tcg_gen_st32_tl(left, tcg_constant_ptr(credit), 0);
        tcg_gen_brcondi_tl(TCG_COND_LT, left, 0, spent);
    }
}

/* Some gates are recognised by bytes that the block never decodes. */
static vaddr end_of_gate_bytes(const DisasContext *s)
{
    return !s->trace.has_gate ? 0 :
           MIN(s->base.pc_first + GUEST_GATE_BYTES, second_page(s));
}

/* Call last: only then is it known where each stretch ends. */
static void gen_checks(DisasContext *s)
{
    const Stretch *stretches = s->trace.stretches;
    int count = s->trace.stretch_count;
    TCGLabel *leave;

    if (!block_is_checked(s)) {
        return;
    }
    /* An instruction that would cross the page has been taken back. */
    count -= stretches[count - 1].start == s->base.pc_next;
    leave = count > 1 ? gen_new_label() : NULL;

    for (int i = count - 1; i >= 0; i--) {
        const Stretch *stretch = &stretches[i];
        vaddr end = i + 1 < count ? stretch[1].start : s->base.pc_next;
        TCGLabel *changed = gen_new_label();

        tcg_ctx->emit_before_op = QTAILQ_NEXT(stretch->insn_start, link);
        if (i == 0) {
            end = MAX(end, end_of_gate_bytes(s));
            gen_spend_credit(s, changed);
        }
        gen_compare_bytes(s, stretch->start, end, changed);
        tcg_ctx->emit_before_op = NULL;

        gen_set_label(changed);
        if (!stretch->recipe_is_stored) {
            gen_store_recipe(stretch->recipe);
        }
        tcg_gen_addi_tl(cpu_regs[R_ESP], cpu_regs[R_ESP], stretch->sp_lag);
        tcg_gen_movi_tl(cpu_eip, stretch->start - s->cs_base);
        if (i > 0) {
            tcg_gen_br(leave);
        }
    }
    if (leave) {
        gen_set_label(leave);
    }
    gen_helper_check_failed();
    tcg_gen_exit_tb(NULL, 0);
}
