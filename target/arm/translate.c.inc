/*
 * What target/arm/tcg/translate-a64.c calls for gates and links.
 *
 * TCG translates only what regions leave, so its blocks end as soon as they
 * can.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/arm/state/translators.h"
#include "target/gates.h"
#include "target/system-call.h"
#include "tcg/links.h"
#include "tcg/ops.h"
#include "tcg/techniques.h"

#define PACKED_FLAGS_OFFSET offsetof(CPUARMState, host.packed_flags)

void arm_link_blocks(void)
{
    /* The first five survive calls of helpers. */
    static const uint8_t pinned[] = { 31, 19, 20, 0, 1, 2, 3, 4, 21, 22 };

    for (int i = 0; i < ARRAY_SIZE(pinned); i++) {
        tcg_pin_global(tcgv_i64_temp(cpu_X[pinned[i]]));
    }
    tcg_set_pc_global(cpu_pc);
}

static bool may_link(DisasContext *s)
{
    return links_in_use && cflags_allow_links(tb_cflags(s->base.tb));
}

static void gen_leave_for(DisasContext *s, TCGv_i64 target)
{
    tcg_gen_mov_i64(cpu_pc, target);
    if (links_in_use) {
        tcg_gen_exit_tb(NULL, 0);
    } else {
        tcg_gen_lookup_and_goto_ptr();
    }
}

static void gen_guest_jump(DisasContext *s, TCGv_i64 target)
{
    if (may_link(s)) {
        tcg_gen_jump_indirect(target);
    } else {
        gen_leave_for(s, target);
    }
}

/* A gate stands for a whole function, landing pad and all. */
static void gen_gate_jump(DisasContext *s, TCGv_i64 target)
{
    if (s->btype) {
        set_btype_raw(0);
    }
    gen_guest_jump(s, target);
}

static void gen_gate_return(DisasContext *s)
{
    /* Only regions make calls that a return can be predicted from. */
    if (may_link(s) && regions_in_use &&
        !(s->base.tb->flags & ARM_MODE_HAS_TAGS)) {
        tcg_gen_return_to(cpu_X[30], cpu_X[31]);
    } else {
        gen_gate_jump(s, cpu_X[30]);
    }
}

/* These return false to leave the exit to QEMU. */

static bool gen_linked_jump(DisasContext *s, vaddr target)
{
    if (!links_in_use) {
        return false;
    }
    if (!may_link(s)) {
        gen_leave_for(s, tcg_constant_i64(target));
    } else {
        tcg_gen_jump_direct(target);
    }
    s->base.is_jmp = DISAS_NORETURN;
    return true;
}

static bool gen_linked_indirect_jump(DisasContext *s)
{
    if (!links_in_use) {
        return false;
    }
    if (s->base.is_jmp != DISAS_JUMP) {
        tcg_gen_exit_tb(NULL, 0);
    } else {
        gen_guest_jump(s, cpu_pc);
    }
    return true;
}

/* Before each instruction. Returns true if a gate is all of the block. */
static bool gen_gate(DisasContext *s)
{
    GateBlock block = {
        s, s->base.pc_next, cpu_X, gen_gate_jump, gen_gate_return
    };

    s->pc_curr = block.pc;
    if (s->base.num_insns != 1 ||
        guest_gen_gate(&block) != GUEST_GATE_ENDS_BLOCK) {
        return false;
    }
    /* The host's functions need not be aligned. */
    s->base.pc_next = QEMU_ALIGN_UP(block.pc + 1, 4);
    s->base.is_jmp = DISAS_NORETURN;
    return true;
}

/* Leaves a path open for the calls that need cpu_loop(). */
static void gen_plain_system_call(DisasContext *s)
{
    TCGv_i32 is_done;
    TCGLabel *slow;

    if (!may_link(s) || !technique_on(TECHNIQUE_SYSCALLS)) {
        return;
    }
    is_done = tcg_temp_new_i32();
    slow = gen_new_label();
    guest_gen_plain_system_call(is_done, s->base.pc_next);
    tcg_gen_brcondi_i32(TCG_COND_EQ, is_done, 0, slow);
    tcg_gen_jump_direct(s->base.pc_next);
    gen_set_label(slow);
}

static void end_block_if_due(DisasContext *s, CPUARMState *env)
{
    const uint32_t write_fpsr = 0xd51b4420;
    vaddr pc = s->base.pc_next;

    if ((s->base.tb->flags & ARM_MODE_FLUSHES) &&
        (s->insn & ~31) == write_fpsr) {
        s->base.is_jmp = DISAS_UPDATE_EXIT;
    }
    if (s->base.is_jmp != DISAS_NEXT ||
        !translator_is_same_page(&s->base, pc)) {
        return;
    }
    if (guest_gate_is_at(pc) ||
        (regions_in_use &&
         arm_region_takes(env, s->base.tb, ldl_le_p(g2h_untagged(pc))))) {
        s->base.is_jmp = DISAS_TOO_MANY;
    }
}

/* After each instruction. */
static void gen_finish_insn(DisasContext *s, CPUARMState *env)
{
    const uint32_t store_release = 0x08808000, mask = 0x3fe08000;

    /* QEMU's barriers would let a later load-acquire pass it. */
    if ((s->insn & mask) == store_release && s->base.is_jmp == DISAS_NEXT) {
        tcg_gen_mb(TCG_MO_ST_LD | TCG_BAR_SC);
    }
    end_block_if_due(s, env);
}

static bool op_uses_flags(const TCGOp *op)
{
    const TCGv_i32 flags[] = { cpu_NF, cpu_ZF, cpu_CF, cpu_VF };

    for (int i = 0; i < op->nargs; i++) {
        for (int n = 0; n < ARRAY_SIZE(flags); n++) {
            if (op->args[i] == tcgv_i32_arg(flags[n])) {
                return true;
            }
        }
    }
    return false;
}

static void gen_unpack_flags(void)
{
    TCGv_i32 packed = tcg_temp_new_i32();
    TCGLabel *done = gen_new_label();

    tcg_gen_ld16u_i32(packed, tcg_env, PACKED_FLAGS_OFFSET);
    tcg_gen_brcondi_i32(TCG_COND_TSTNE, packed, FLAGS_ARE_UNPACKED, done);
    tcg_gen_shli_i32(cpu_NF, packed, 31 - PACKED_N_BIT);
    tcg_gen_shli_i32(cpu_VF, packed, 31 - PACKED_V_BIT);
    tcg_gen_not_i32(packed, packed);
    tcg_gen_andi_i32(cpu_ZF, packed, BIT(PACKED_Z_BIT));
    tcg_gen_extract_i32(cpu_CF, packed, PACKED_NOT_C_BIT, 1);
    tcg_gen_st16_i32(tcg_constant_i32(FLAGS_ARE_UNPACKED), tcg_env,
                     PACKED_FLAGS_OFFSET);
    gen_set_label(done);
}

/* At the end of a block: if it uses the flags, it starts by unpacking them. */
static void gen_take_flags_from_regions(void)
{
    TCGOp *op;

    if (!regions_in_use) {
        return;
    }
    QTAILQ_FOREACH(op, &tcg_ctx->ops, link) {
        if (op_uses_flags(op)) {
            tcg_ctx->emit_before_op = QTAILQ_FIRST(&tcg_ctx->ops);
            gen_unpack_flags();
            tcg_ctx->emit_before_op = NULL;
            return;
        }
    }
}
