/*
 * Entering and leaving blocks on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define SHIFTED_RIGHT (1 << 22)

/* A return that misses looks this far down the stack, as after longjmp(). */
#define RETURN_SEARCH_DEPTH 8

const void *end_of_stubs;

/* Starts a forward branch, which tcg_out_land() ends. */
static tcg_insn_unit *tcg_out_skip(TCGContext *s, TCGCond cond)
{
    tcg_out_insn(s, 3202, B_C, cond, 0);
    return s->code_ptr - 1;
}

static tcg_insn_unit *tcg_out_skip_unless_zero(TCGContext *s, TCGReg reg)
{
    tcg_out_insn(s, 3201, CBNZ, TCG_TYPE_I64, reg, 0);
    return s->code_ptr - 1;
}

/* Also serves ADR, which keeps a word offset in the same field. */
static void tcg_out_land(TCGContext *s, tcg_insn_unit *skip)
{
    if (skip) {
        reloc_pc19(skip, tcg_splitwx_to_rx(s->code_ptr));
    }
}

static void tcg_out_goto_stub(TCGContext *s, intptr_t offset)
{
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0, offset);
    tcg_out_insn(s, 3207, BR, TCG_REG_TMP0);
}

/* Skips ahead if the thread is wanted in the dispatcher. */
static tcg_insn_unit *tcg_out_poll(TCGContext *s)
{
    tcg_out_ldst(s, I3312_LDRH, TCG_REG_TMP1, TCG_AREG0,
                 NEG_OFFSET(icount_decr.u16.high), MO_16);
    return tcg_out_skip_unless_zero(s, TCG_REG_TMP1);
}

static void tcg_out_block_entry(TCGContext *s)
{
    tcg_out_bti(s, BTI_C);
    tcg_out32(s, INSN_PUSH_RETURN);
    tcg_out_bti(s, BTI_J);
}

static void tcg_out_leave(TCGContext *s)
{
    tcg_out_goto_stub(s, LINKS_OFFSET(leave_stub));
}

/* Emits a patchable branch to the next instruction. */
static const tcg_insn_unit *tcg_out_site(TCGContext *s, AArch64Insn insn,
                                         uint64_t target)
{
    const tcg_insn_unit *site = note_site(s, s->code_ptr, target);

    tcg_out_insn_3206(s, insn, 1);
    return site;
}

static void tcg_out_request_link(TCGContext *s, const tcg_insn_unit *site,
                                 uint64_t target, intptr_t stub)
{
    tcg_out_movi(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_code_address(s, REG_SITE, site);
    tcg_out_goto_stub(s, stub);
}

static void tcg_out_jump_direct(TCGContext *s, uint64_t target)
{
    const tcg_insn_unit *site;
    tcg_insn_unit *wanted;

    tcg_out_before_exit(s);
    wanted = exit_must_poll(s, target) ? tcg_out_poll(s) : NULL;
    site = tcg_out_site(s, I3206_B, target);
    tcg_out_land(s, wanted);
    tcg_out_request_link(s, site, target, LINKS_OFFSET(link_stub));
}

static void tcg_out_hash(TCGContext *s, TCGReg slot, TCGReg target)
{
    tcg_out_insn_3502S(s, I3510_EOR | SHIFTED_RIGHT, TCG_TYPE_I64, slot,
                       target, target, LOOKUP_BITS);
    tcg_out_logicali(s, I3404_ANDI, TCG_TYPE_I64, slot, slot, LOOKUP_SLOTS - 1);
}

/* Compares the address in @slot with @target, and loads its code into TMP0. */
static void tcg_out_probe(TCGContext *s, TCGReg slot, TCGReg target,
                          bool is_call)
{
    QEMU_BUILD_BUG_ON(offsetof(LinkTarget, jump_entry) != 0);
    QEMU_BUILD_BUG_ON(offsetof(LinkTarget, pc) != 8);
    QEMU_BUILD_BUG_ON(offsetof(LinkTarget, call_entry) != 16);

    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0, LINKS_OFFSET(table));
    tcg_out_ldst_r(s, I3312_LDRX | INDEX_IS_SCALED, TCG_REG_TMP0, TCG_REG_TMP0,
                   TCG_TYPE_I64, slot);
    tcg_out_insn(s, 3314, LDP, is_call ? TCG_REG_TMP1 : TCG_REG_TMP0,
                 is_call ? TCG_REG_TMP0 : TCG_REG_TMP1, TCG_REG_TMP0,
                 is_call * 8, 1, 0);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_NE, TCG_REG_TMP1, target, false);
}

static void tcg_out_jump_indirect(TCGContext *s, TCGReg target)
{
    tcg_insn_unit *wanted, *missed;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_before_exit(s);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, TCG_REG_TMP1, REG_TARGET);
    tcg_out_probe(s, TCG_REG_TMP1, REG_TARGET, false);
    missed = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_insn(s, 3207, BR, TCG_REG_TMP0);

    tcg_out_land(s, wanted);
    tcg_out_land(s, missed);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

static void tcg_out_continuation(TCGContext *s, uint64_t return_pc)
{
    tcg_out_request_link(s, tcg_out_site(s, I3206_B, return_pc), return_pc,
                         LINKS_OFFSET(link_stub));
}

/* Calls and returns poll by touching the return stack. */

static void tcg_out_call_direct(TCGContext *s, TCGReg sp, uint64_t target,
                                uint64_t return_pc)
{
    const tcg_insn_unit *site;
    tcg_insn_unit *call;

    tcg_out_before_exit(s);
    tcg_out_movi(s, TCG_TYPE_I64, REG_RETURN, return_pc);
    call = s->code_ptr;
    site = tcg_out_site(s, I3206_BL, target);
    tcg_out_continuation(s, return_pc);

    reloc_pc26(call, tcg_splitwx_to_rx(s->code_ptr));
    tcg_out_request_link(s, site, target,
                         LINKS_OFFSET(host_stubs[STUB_LINK_CALL]));
}

static void tcg_out_call_indirect(TCGContext *s, TCGReg target, TCGReg sp,
                                  uint64_t return_pc)
{
    const tcg_insn_unit *call;
    tcg_insn_unit *missed;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_before_exit(s);
    tcg_out_movi(s, TCG_TYPE_I64, REG_RETURN, return_pc);
    tcg_out_hash(s, TCG_REG_TMP1, REG_TARGET);
    tcg_out_probe(s, TCG_REG_TMP1, REG_TARGET, true);
    missed = tcg_out_skip(s, TCG_COND_NE);
    call = tcg_splitwx_to_rx(s->code_ptr);
    tcg_out_insn(s, 3207, BLR, TCG_REG_TMP0);
    tcg_out_continuation(s, return_pc);

    /* Make the same call, to the stub, so that its return is predicted. */
    tcg_out_land(s, missed);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0,
               LINKS_OFFSET(lookup_call_stub));
    tcg_out_goto(s, call);
}

static void tcg_out_return_to(TCGContext *s, TCGReg target, TCGReg sp)
{
    tcg_insn_unit *missed;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_before_exit(s);
    tcg_out32(s, INSN_POP_RETURN);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_NE, REG_RETURN, REG_TARGET, false);
    missed = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_insn(s, 3207, RET, TCG_REG_LR);

    tcg_out_land(s, missed);
    tcg_out_goto_stub(s, LINKS_OFFSET(host_stubs[STUB_MISSED_RETURN]));
}

static const void *stub_start(TCGContext *s)
{
    const void *start = tcg_splitwx_to_rx(s->code_ptr);

    tcg_out_bti(s, BTI_JC);
    return start;
}

static const void *call_stub_start(TCGContext *s)
{
    const void *start = stub_start(s);

    tcg_out32(s, INSN_PUSH_RETURN);
    return start;
}

/* Goes to TMP0, unless the dispatcher can patch the site to do that. */
static void tcg_out_goto_unless_patchable(TCGContext *s)
{
    const TCGReg a = TCG_REG_X2, b = TCG_REG_X3;
    tcg_insn_unit *read_only, *reaches;

    tcg_out_code_address(s, a, link_stubs.buffer);
    tcg_out_insn(s, 3502, SUB, TCG_TYPE_I64, a, REG_SITE, a);
    tcg_out_movi(s, TCG_TYPE_I64, b, link_stubs.buffer_size);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_GEU, a, b, false);
    read_only = tcg_out_skip(s, TCG_COND_GEU);
    tcg_out_insn(s, 3502, SUB, TCG_TYPE_I64, a, TCG_REG_TMP0, REG_SITE);
    tcg_out_sbfm(s, TCG_TYPE_I64, b, a, 0, BRANCH_RANGE_BITS - 1);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_EQ, a, b, false);
    reaches = tcg_out_skip(s, TCG_COND_EQ);
    tcg_out_land(s, read_only);
    tcg_out_insn(s, 3207, BR, TCG_REG_TMP0);
    tcg_out_land(s, reaches);
}

/*
 * Any entry for the right address will do. If none is near, the stack stays as
 * it was, which suits a return from a signal handler.
 */
static void tcg_out_missed_return_stub(TCGContext *s)
{
    const TCGReg top = TCG_REG_X3, left = TCG_REG_X4;
    tcg_insn_unit *at_bottom, *again, *differs;

    link_stubs.host[STUB_MISSED_RETURN] = stub_start(s);
    tcg_out_addsubi(s, TCG_TYPE_I64, top, REG_RETURN_STACK,
                    -(int)sizeof(ReturnEntry));
    tcg_out_movi(s, TCG_TYPE_I32, left, RETURN_SEARCH_DEPTH);
    again = s->code_ptr;
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_LT, REG_RETURN, 0, true);
    at_bottom = tcg_out_skip(s, TCG_COND_LT);
    tcg_out32(s, INSN_POP_RETURN);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_NE, REG_RETURN, REG_TARGET, false);
    differs = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_insn(s, 3207, RET, TCG_REG_LR);
    tcg_out_land(s, differs);
    tcg_out_addsubi(s, TCG_TYPE_I64, left, left, -1);
    tcg_out_insn(s, 3201, CBNZ, TCG_TYPE_I64, left, again - s->code_ptr);
    tcg_out_land(s, at_bottom);
    tcg_out_mov(s, TCG_TYPE_I64, REG_RETURN_STACK, top);
    tcg_out_goto(s, link_stubs.lookup);
}

/* Leaves for the dispatcher, and asks it for REG_SITE instructions of TCG's. */
static void tcg_out_replay_stub(TCGContext *s)
{
    const TCGReg cflags = TCG_REG_X2;

    link_stubs.host[STUB_REPLAY] = stub_start(s);
    tcg_out_st(s, TCG_TYPE_PTR, REG_SITE, TCG_AREG0, LINKS_OFFSET(exit_target));
    /* As links_replay(), so that no signal comes first. */
    tcg_out_ld(s, TCG_TYPE_I32, cflags, TCG_AREG0, CPU_OFFSET(tcg_cflags));
    tcg_out_dep(s, TCG_TYPE_I32, cflags, REG_SITE, 0, REPLAY_COUNT_BITS);
    tcg_out_logicali(s, I3404_ORRI, TCG_TYPE_I32, cflags, cflags, CF_NOIRQ);
    tcg_out_st(s, TCG_TYPE_I32, cflags, TCG_AREG0, CPU_OFFSET(cflags_next_tb));
    tcg_out_movi(s, TCG_TYPE_PTR, REG_SITE, SITE_REPLAY);
    tcg_out_st(s, TCG_TYPE_PTR, REG_SITE, TCG_AREG0, LINKS_OFFSET(exit_site));
    tcg_out_goto(s, link_stubs.leave_at);
}

static void tcg_out_leave_stub(TCGContext *s)
{
    link_stubs.leave = stub_start(s);
    tcg_out_move_pins(s, pinned_regs, true);
    tcg_out_st(s, TCG_TYPE_PTR, REG_RETURN_STACK, TCG_AREG0,
               LINKS_OFFSET(returns.top));
    if (regions_in_use) {
        tcg_insn_unit *saved;

        tcg_out_ldst(s, I3312_LDRB, TCG_REG_TMP0, TCG_AREG0,
                     LINKS_OFFSET(vectors_are_in_env), MO_8);
        saved = tcg_out_skip_unless_zero(s, TCG_REG_TMP0);
        tcg_out_save_vectors(s);
        tcg_out_land(s, saved);
        tcg_out_move_host_vectors(s, false);
    }
    tcg_out_goto(s, tcg_code_gen_epilogue);
}

static void tcg_out_enter_guest(TCGContext *s)
{
    if (links_in_use) {
        tcg_out_ld(s, TCG_TYPE_PTR, REG_RETURN_STACK, TCG_AREG0,
                   LINKS_OFFSET(returns.top));
    }
    if (regions_in_use) {
        tcg_out_ld(s, TCG_TYPE_PTR, REG_TABLE, TCG_AREG0, LINKS_OFFSET(table));
        tcg_out_move_host_vectors(s, true);
        tcg_out_load_vectors(s);
    }
}

static void tcg_out_stubs(TCGContext *s)
{
    const TCGReg slot = TCG_REG_X2;
    tcg_insn_unit *wanted, *found, *missed, *link;

    link_stubs.lookup_call = call_stub_start(s);
    link_stubs.lookup = stub_start(s);
    tcg_out_movi(s, TCG_TYPE_PTR, REG_SITE, SITE_INDIRECT);

    link = s->code_ptr;
    link_stubs.link = stub_start(s);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, slot, REG_TARGET);
    tcg_out_probe(s, slot, REG_TARGET, false);
    found = tcg_out_skip(s, TCG_COND_EQ);
    tcg_out_logicali(s, I3404_EORI, TCG_TYPE_I64, slot, slot, 1);
    tcg_out_probe(s, slot, REG_TARGET, false);
    missed = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_land(s, found);
    tcg_out_goto_unless_patchable(s);
    tcg_out_land(s, missed);
    tcg_out_st(s, TCG_TYPE_PTR, REG_SITE, TCG_AREG0, LINKS_OFFSET(exit_site));
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0,
               LINKS_OFFSET(exit_target));

    tcg_out_land(s, wanted);
    link_stubs.leave_at = stub_start(s);
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0, pc_offset);
    tcg_out_leave_stub(s);

    link_stubs.leave_at_call = call_stub_start(s);
    tcg_out_goto(s, link_stubs.leave_at);
    link_stubs.host[STUB_LINK_CALL] = call_stub_start(s);
    tcg_out_goto(s, tcg_splitwx_to_rx(link));
    tcg_out_missed_return_stub(s);
    tcg_out_replay_stub(s);

    link_stubs.host[STUB_SAVE_VECTORS] = stub_start(s);
    tcg_out_save_vectors(s);
    tcg_out_insn(s, 3207, RET, TCG_REG_LR);
    link_stubs.host[STUB_LOAD_VECTORS] = stub_start(s);
    tcg_out_load_vectors(s);
    tcg_out_insn(s, 3207, RET, TCG_REG_LR);
    end_of_stubs = tcg_splitwx_to_rx(s->code_ptr);
}

/* What a signal handler must copy to env, beside the pinned globals. */
static void save_context(CPUState *cpu, const ucontext_t *context)
{
    if (links_in_use) {
        cpu->neg.links.returns.top =
            (void *)register_in_context(context, REG_RETURN_STACK);
    }
    save_vectors_from_context(cpu, context);
}
