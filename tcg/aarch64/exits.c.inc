/*
 * Entering and leaving blocks on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* No temporary is live at an exit. The stubs take their arguments in these. */
#define REG_TARGET TCG_REG_X0
#define REG_SITE TCG_REG_X1

#define SHIFTED_RIGHT (1 << 22)

/* The ring is indexed down from its last slot, which is close to env. */
#define RING_OFFSET LINKS_OFFSET(return_ring[RETURN_RING_SLOTS - 1])
QEMU_BUILD_BUG_ON(RING_OFFSET < -256);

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
    tcg_out_bti(s, BTI_JC);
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

static void tcg_out_request_link(TCGContext *s, const tcg_insn_unit *site)
{
    tcg_out_code_address(s, REG_SITE, site);
    tcg_out_goto_stub(s, LINKS_OFFSET(link_stub));
}

static void tcg_out_jump_direct(TCGContext *s, uint64_t target)
{
    tcg_insn_unit *wanted = exit_must_poll(s, target) ? tcg_out_poll(s) : NULL;
    const tcg_insn_unit *site = tcg_out_site(s, I3206_B, target);

    tcg_out_land(s, wanted);
    tcg_out_movi(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_request_link(s, site);
}

static void tcg_out_hash(TCGContext *s, TCGReg slot, TCGReg target)
{
    tcg_out_insn_3502S(s, I3510_EOR | SHIFTED_RIGHT, TCG_TYPE_I64, slot,
                       target, target, LOOKUP_BITS);
    tcg_out_logicali(s, I3404_ANDI, TCG_TYPE_I64, slot, slot, LOOKUP_SLOTS - 1);
}

/* Compares the address in @slot with @target, and loads its code into TMP0. */
static void tcg_out_probe(TCGContext *s, TCGReg slot, TCGReg target)
{
    QEMU_BUILD_BUG_ON(offsetof(LinkTarget, pc) != 0);
    QEMU_BUILD_BUG_ON(offsetof(LinkTarget, jump_entry) != 8);

    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0, LINKS_OFFSET(table));
    tcg_out_ldst_r(s, I3312_LDRX | INDEX_IS_SCALED, TCG_REG_TMP0, TCG_REG_TMP0,
                   TCG_TYPE_I64, slot);
    tcg_out_insn(s, 3314, LDP, TCG_REG_TMP1, TCG_REG_TMP0, TCG_REG_TMP0,
                 0, 1, 0);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_NE, TCG_REG_TMP1, target, false);
}

static void tcg_out_jump_indirect(TCGContext *s, TCGReg target)
{
    tcg_insn_unit *wanted, *missed;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, TCG_REG_TMP1, REG_TARGET);
    tcg_out_probe(s, TCG_REG_TMP1, REG_TARGET);
    missed = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_insn(s, 3207, BR, TCG_REG_TMP0);

    tcg_out_land(s, wanted);
    tcg_out_land(s, missed);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

/* Leaves the ring's slot for @sp at TMP0 + RING_OFFSET. */
static void tcg_out_ring_slot(TCGContext *s, TCGReg sp)
{
    tcg_out_logicali(s, I3404_ANDI, TCG_TYPE_I64, TCG_REG_TMP0, sp,
                     RETURN_RING_MASK);
    tcg_out_insn(s, 3502, SUB, TCG_TYPE_I64, TCG_REG_TMP0, TCG_AREG0,
                 TCG_REG_TMP0);
}

/* Returns the ADR that must lead to the continuation. */
static tcg_insn_unit *tcg_out_note_return(TCGContext *s, TCGReg sp)
{
    tcg_insn_unit *adr;

    tcg_out_addsubi(s, TCG_TYPE_I64, TCG_REG_TMP0, sp, 8);
    tcg_out_ring_slot(s, TCG_REG_TMP0);
    adr = s->code_ptr;
    tcg_out_insn(s, 3406, ADR, TCG_REG_TMP1, 0);
    tcg_out_st(s, TCG_TYPE_PTR, TCG_REG_TMP1, TCG_REG_TMP0, RING_OFFSET);
    return adr;
}

/* Where a return arrives, with its target in REG_TARGET. */
static void tcg_out_continuation(TCGContext *s, uint64_t return_pc)
{
    tcg_insn_unit *mismatch;

    tcg_out_movi(s, TCG_TYPE_I64, TCG_REG_TMP0, return_pc);
    tcg_out_cmp(s, TCG_TYPE_I64, TCG_COND_NE, REG_TARGET, TCG_REG_TMP0, false);
    mismatch = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_request_link(s, tcg_out_site(s, I3206_B, return_pc));

    tcg_out_land(s, mismatch);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

static void tcg_out_call_direct(TCGContext *s, TCGReg sp, uint64_t target,
                                uint64_t return_pc)
{
    tcg_insn_unit *noted = tcg_out_note_return(s, sp);
    tcg_insn_unit *wanted = exit_must_poll(s, target) ? tcg_out_poll(s) : NULL;
    tcg_insn_unit *call = s->code_ptr;
    const tcg_insn_unit *site = tcg_out_site(s, I3206_BL, target);

    tcg_out_land(s, noted);
    tcg_out_continuation(s, return_pc);

    reloc_pc26(call, tcg_splitwx_to_rx(s->code_ptr));
    tcg_out_land(s, wanted);
    tcg_out_movi(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_request_link(s, site);
}

static void tcg_out_call_indirect(TCGContext *s, TCGReg target, TCGReg sp,
                                  uint64_t return_pc)
{
    tcg_insn_unit *noted = tcg_out_note_return(s, sp);
    tcg_insn_unit *wanted, *missed;
    const tcg_insn_unit *call;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, TCG_REG_TMP1, REG_TARGET);
    tcg_out_probe(s, TCG_REG_TMP1, REG_TARGET);
    missed = tcg_out_skip(s, TCG_COND_NE);
    call = tcg_splitwx_to_rx(s->code_ptr);
    tcg_out_insn(s, 3207, BLR, TCG_REG_TMP0);
    tcg_out_land(s, noted);
    tcg_out_continuation(s, return_pc);

    /* Make the same call, to the stub, so that its return is predicted. */
    tcg_out_land(s, wanted);
    tcg_out_land(s, missed);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0,
               LINKS_OFFSET(lookup_call_stub));
    tcg_out_goto(s, call);
}

static void tcg_out_return_to(TCGContext *s, TCGReg target, TCGReg sp)
{
    tcg_insn_unit *wanted;

    tcg_out_ring_slot(s, sp);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_LR, TCG_REG_TMP0, RING_OFFSET);
    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    wanted = tcg_out_poll(s);
    tcg_out_insn(s, 3207, RET, TCG_REG_LR);

    tcg_out_land(s, wanted);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

static const void *stub_start(TCGContext *s)
{
    const void *start = tcg_splitwx_to_rx(s->code_ptr);

    tcg_out_block_entry(s);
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

static void tcg_out_stubs(TCGContext *s)
{
    const TCGReg slot = TCG_REG_X2;
    tcg_insn_unit *wanted, *found, *missed;

    link_stubs.lookup = link_stubs.lookup_call = stub_start(s);
    tcg_out_movi(s, TCG_TYPE_PTR, REG_SITE, SITE_INDIRECT);

    link_stubs.link = stub_start(s);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, slot, REG_TARGET);
    tcg_out_probe(s, slot, REG_TARGET);
    found = tcg_out_skip(s, TCG_COND_EQ);
    tcg_out_logicali(s, I3404_EORI, TCG_TYPE_I64, slot, slot, 1);
    tcg_out_probe(s, slot, REG_TARGET);
    missed = tcg_out_skip(s, TCG_COND_NE);
    tcg_out_land(s, found);
    tcg_out_goto_unless_patchable(s);
    tcg_out_land(s, missed);
    tcg_out_st(s, TCG_TYPE_PTR, REG_SITE, TCG_AREG0, LINKS_OFFSET(exit_site));
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0,
               LINKS_OFFSET(exit_target));

    tcg_out_land(s, wanted);
    link_stubs.leave_at = link_stubs.leave_at_call = stub_start(s);
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0, pc_offset);
    link_stubs.leave = stub_start(s);
    tcg_out_move_pins(s, pinned_regs, true);
    tcg_out_goto(s, tcg_code_gen_epilogue);
}
