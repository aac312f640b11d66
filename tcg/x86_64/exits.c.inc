/*
 * Entering and leaving blocks on an x86-64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define EXT5_PUSH_Ev 6
#define POLL_OFFSET NEG_OFFSET(icount_decr.u32)

/* Points the 32-bit displacement that ends at @end to the next instruction. */
static void tcg_out_land_far(TCGContext *s, tcg_insn_unit *end)
{
    tcg_patch32(end - 4, s->code_ptr - end);
}

static void tcg_out_goto_stub(TCGContext *s, intptr_t offset)
{
    tcg_out_modrm_offset(s, OPC_GRP5, EXT5_JMPN_Ev, TCG_AREG0, offset);
}

/* Skips ahead if the thread is wanted in the dispatcher. */
static tcg_insn_unit *tcg_out_poll(TCGContext *s)
{
    tcg_out_modrm_offset(s, OPC_ARITH_EvIb, ARITH_CMP, TCG_AREG0, POLL_OFFSET);
    tcg_out8(s, 0);
    return tcg_out_skip(s, JCC_JL);
}

/* A call only serves to predict the return, so its callee starts with this. */
static void tcg_out_drop_return_address(TCGContext *s)
{
    tcg_out_pop(s, TCG_REG_RCX);
}

static void tcg_out_block_entry(TCGContext *s)
{
    if (regions_in_use) {
        region_emit_entries(s->gen_tb->pc, false);
    } else {
        tcg_out_drop_return_address(s);
    }
}

static void tcg_out_leave(TCGContext *s)
{
    tcg_out_goto_stub(s, LINKS_OFFSET(leave_stub));
}

/* Emits a patchable branch to the next instruction. */
static const tcg_insn_unit *tcg_out_site(TCGContext *s, int opc,
                                         uint64_t target)
{
    int padding = padding_for_site(s->code_ptr + regions_use_frame);
    const tcg_insn_unit *site;

    if (padding) {
        tcg_out_nopn(s, padding);
    }
    if (regions_use_frame) {
        tcg_out8(s, TCG_SITE_PREFIX);
    }
    site = note_site(s, s->code_ptr, target);
    tcg_out8(s, opc);
    tcg_out32(s, 0);
    return site;
}

static void tcg_out_request_link(TCGContext *s, const tcg_insn_unit *site)
{
    tcg_out_code_address(s, REG_SITE, site);
    tcg_out_goto_stub(s, LINKS_OFFSET(link_stub));
}

/*
 * If one branch is the only way here, it can be the site itself. The last
 * five bytes of a Jcc look enough like a JMP.
 */
static tcg_insn_unit *only_branch_here(TCGContext *s)
{
    TCGLabel *label;

    if (s->code_ptr != end_of_last_exit || regions_in_use) {
        return NULL;
    }
    QSIMPLEQ_FOREACH(label, &s->labels, next) {
        TCGRelocation *use = QSIMPLEQ_FIRST(&label->relocs);

        if (label->has_value &&
            label->u.value_ptr == tcg_splitwx_to_rx(s->code_ptr)) {
            return use && !QSIMPLEQ_NEXT(use, next) && use->type == R_386_PC32
                   ? use->ptr - SITE_WORD_OFFSET : NULL;
        }
    }
    return NULL;
}

static void tcg_out_jump_direct(TCGContext *s, uint64_t target)
{
    tcg_insn_unit *wanted = exit_must_poll(s, target) ? tcg_out_poll(s) : NULL;
    tcg_insn_unit *branch = only_branch_here(s);
    const tcg_insn_unit *site;

    tcg_out_env_bias(s);
    site = branch && !padding_for_site(branch)
           ? note_site(s, branch, target)
           : tcg_out_site(s, OPC_JMP_long, target);

    tcg_out_land(s, wanted);
    tcg_out_movi(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_request_link(s, site);
}

static void tcg_out_hash(TCGContext *s, TCGReg slot, TCGReg target)
{
    tcg_out_mov(s, TCG_TYPE_I32, slot, target);
    if (region_env_bias) {
        tcg_out_shifti(s, SHIFT_SHR, slot, 2);
    } else {
        tcg_out_shifti(s, SHIFT_SHR, slot, LOOKUP_BITS);
        tgen_arithr(s, ARITH_ADD, slot, target);
    }
    tgen_arithi(s, ARITH_AND, slot, LOOKUP_SLOTS - 1, 0);
}

/* Loads the LinkTarget of @slot into @entry, and compares it with @target. */
static void tcg_out_probe(TCGContext *s, TCGReg entry, TCGReg slot,
                          TCGReg target)
{
    tcg_out_ld(s, TCG_TYPE_PTR, entry, TCG_AREG0, LINKS_OFFSET(table));
    tcg_out_modrm_sib_offset(s, OPC_MOVL_GvEv | P_REXW, entry, entry, slot,
                             3, 0);
    tcg_out_modrm_offset(s, OPC_CMP_GvEv | P_REXW, target, entry,
                         offsetof(LinkTarget, pc));
}

static void tcg_out_jump_indirect(TCGContext *s, TCGReg target)
{
    tcg_insn_unit *wanted, *missed;

    tcg_out_mov(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_env_bias(s);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, TCG_REG_RDX, REG_TARGET);
    tcg_out_probe(s, TCG_REG_RCX, TCG_REG_RDX, REG_TARGET);
    missed = tcg_out_skip(s, JCC_JNE);
    tcg_out_modrm_offset(s, OPC_GRP5, EXT5_JMPN_Ev, TCG_REG_RCX,
                         offsetof(LinkTarget, jump_entry));

    tcg_out_land(s, wanted);
    tcg_out_land(s, missed);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

/* Leaves in RCX the offset of the ring's slot for @sp + @offset. */
static void tcg_out_ring_slot(TCGContext *s, TCGReg sp, int offset)
{
    tcg_out_modrm_offset(s, OPC_LEA, TCG_REG_RCX, sp, offset);
    tgen_arithi(s, ARITH_AND, TCG_REG_RCX, RETURN_RING_MASK, 0);
}

/* Returns the end of the displacement that must lead to the continuation. */
static tcg_insn_unit *tcg_out_note_return(TCGContext *s, TCGReg sp)
{
    tcg_insn_unit *end;

    tcg_out_ring_slot(s, sp, 8);
    tcg_out_code_address(s, TCG_REG_RDX, tcg_splitwx_to_rx(s->code_ptr));
    end = s->code_ptr;
    tcg_out_modrm_sib_offset(s, OPC_MOVL_EvGv | P_REXW, TCG_REG_RDX, TCG_AREG0,
                             TCG_REG_RCX, 0, LINKS_OFFSET(return_ring));
    return end;
}

/* Where a return arrives, with its target in REG_TARGET. */
static void tcg_out_continuation(TCGContext *s, uint64_t return_pc)
{
    tcg_insn_unit *mismatch;

    if (return_pc <= INT32_MAX) {
        tgen_arithi(s, ARITH_CMP + P_REXW, REG_TARGET, return_pc, 0);
    } else {
        tcg_out_movi(s, TCG_TYPE_I64, TCG_REG_RCX, return_pc);
        tgen_arithr(s, ARITH_CMP + P_REXW, REG_TARGET, TCG_REG_RCX);
    }
    mismatch = tcg_out_skip(s, JCC_JNE);
    tcg_out_request_link(s, tcg_out_site(s, OPC_JMP_long, return_pc));

    tcg_out_land(s, mismatch);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

static void tcg_out_call_direct(TCGContext *s, TCGReg sp, uint64_t target,
                                uint64_t return_pc)
{
    tcg_insn_unit *noted = tcg_out_note_return(s, sp);
    tcg_insn_unit *wanted = exit_must_poll(s, target) ? tcg_out_poll(s) : NULL;
    const tcg_insn_unit *site = tcg_out_site(s, OPC_CALL_Jz, target);
    tcg_insn_unit *called = s->code_ptr;

    tcg_out_land_far(s, noted);
    tcg_out_continuation(s, return_pc);

    tcg_out_land_far(s, called);
    tcg_out_drop_return_address(s);
    tcg_out_land(s, wanted);
    tcg_out_movi(s, TCG_TYPE_I64, REG_TARGET, target);
    tcg_out_request_link(s, site);
}

static void tcg_out_call_indirect(TCGContext *s, TCGReg target, TCGReg sp,
                                  uint64_t return_pc)
{
    tcg_insn_unit *noted = tcg_out_note_return(s, sp);
    tcg_insn_unit *wanted = tcg_out_poll(s);
    tcg_insn_unit *missed;
    const tcg_insn_unit *call;

    tcg_out_hash(s, TCG_REG_RDX, target);
    tcg_out_probe(s, TCG_REG_RCX, TCG_REG_RDX, target);
    missed = tcg_out_skip(s, JCC_JNE);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_RCX, TCG_REG_RCX,
               offsetof(LinkTarget, jump_entry));
    tcg_out_addi(s, TCG_REG_RCX, -1);
    call = tcg_splitwx_to_rx(s->code_ptr);
    tcg_out_modrm(s, OPC_GRP5, EXT5_CALLN_Ev, TCG_REG_RCX);
    tcg_out_land_far(s, noted);
    tcg_out_continuation(s, return_pc);

    /* Make the same call, to the stub, so that its return is predicted. */
    tcg_out_land(s, wanted);
    tcg_out_land(s, missed);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_RCX, TCG_AREG0,
               LINKS_OFFSET(lookup_call_stub));
    tcg_out_jmp(s, call);
}

static void tcg_out_on_ring(TCGContext *s, int opc, int reg)
{
    tcg_out_modrm_sib_offset(s, opc, reg, TCG_AREG0, TCG_REG_RCX, 0,
                             LINKS_OFFSET(return_ring));
}

/* A return empties its slot, so an empty one shows that a region called. */
static void tcg_out_return_among_regions(TCGContext *s)
{
    tcg_insn_unit *is_filled;

    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_RDX, TCG_AREG0,
               LINKS_OFFSET(lookup_stub));
    tcg_out_on_ring(s, OPC_CMP_GvEv | P_REXW, TCG_REG_RDX);
    is_filled = tcg_out_skip(s, JCC_JNE);
    tcg_out_goto_stub(s, LINKS_OFFSET(host_stubs[STUB_RETURN]));
    tcg_out_land(s, is_filled);
    tcg_out_on_ring(s, OPC_GRP5, EXT5_PUSH_Ev);
    tcg_out_on_ring(s, OPC_MOVL_EvGv | P_REXW, TCG_REG_RDX);
}

static void tcg_out_return_to(TCGContext *s, TCGReg target, TCGReg sp)
{
    tcg_insn_unit *wanted;

    if (region_env_bias) {
        tcg_out_env_bias(s);
        region_emit_return();
        return;
    }
    wanted = tcg_out_poll(s);
    tcg_out_ring_slot(s, sp, 0);
    if (regions_use_frame) {
        tcg_out_return_among_regions(s);
    } else {
        tcg_out_on_ring(s, OPC_GRP5, EXT5_PUSH_Ev);
    }
    tcg_out_opc(s, OPC_RET, 0, 0, 0);

    tcg_out_land(s, wanted);
    tcg_out_goto_stub(s, LINKS_OFFSET(lookup_stub));
}

static const void *stub_start(TCGContext *s)
{
    return tcg_splitwx_to_rx(s->code_ptr);
}

/* Goes to RSI, unless the dispatcher can patch the site to do that. */
static void tcg_out_goto_unless_patchable(TCGContext *s)
{
    tcg_insn_unit *read_only, *reaches;

    tcg_out_movi(s, TCG_TYPE_PTR, TCG_REG_RDX, -(uintptr_t)link_stubs.buffer);
    tgen_arithr(s, ARITH_ADD + P_REXW, TCG_REG_RDX, REG_SITE);
    tgen_arithi(s, ARITH_CMP + P_REXW, TCG_REG_RDX,
                MIN(link_stubs.buffer_size, INT32_MAX), 0);
    read_only = tcg_out_skip(s, JCC_JAE);
    tcg_out_addi_ptr(s, TCG_REG_RDX, TCG_REG_RSI, 1 << (BRANCH_RANGE_BITS - 1));
    tgen_arithr(s, ARITH_SUB + P_REXW, TCG_REG_RDX, REG_SITE);
    tcg_out_shifti(s, SHIFT_SHR + P_REXW, TCG_REG_RDX, BRANCH_RANGE_BITS);
    reaches = tcg_out_skip(s, JCC_JE);
    tcg_out_land(s, read_only);
    tcg_out_goto_rsi(s);
    tcg_out_land(s, reaches);
}

static void tcg_out_stubs(TCGContext *s)
{
    tcg_insn_unit *wanted, *found, *missed;

    link_stubs.lookup_call = stub_start(s);
    tcg_out_drop_return_address(s);
    link_stubs.lookup = stub_start(s);
    tcg_out_movi(s, TCG_TYPE_PTR, REG_SITE, SITE_INDIRECT);

    link_stubs.link = stub_start(s);
    wanted = tcg_out_poll(s);
    tcg_out_hash(s, TCG_REG_RDX, REG_TARGET);
    tcg_out_probe(s, TCG_REG_RSI, TCG_REG_RDX, REG_TARGET);
    found = tcg_out_skip(s, JCC_JE);
    tgen_arithi(s, ARITH_XOR, TCG_REG_RDX, 1, 0);
    tcg_out_probe(s, TCG_REG_RSI, TCG_REG_RDX, REG_TARGET);
    missed = tcg_out_skip(s, JCC_JNE);
    tcg_out_land(s, found);
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_RSI, TCG_REG_RSI,
               offsetof(LinkTarget, jump_entry));
    tcg_out_goto_unless_patchable(s);
    tcg_out_land(s, missed);
    tcg_out_st(s, TCG_TYPE_PTR, REG_SITE, TCG_AREG0, LINKS_OFFSET(exit_site));
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0,
               LINKS_OFFSET(exit_target));

    /* An empty slot of the table leads here, and may be called. */
    tcg_out_land(s, wanted);
    tcg_out_push(s, TCG_REG_RCX);
    tcg_out_drop_return_address(s);
    link_stubs.leave_at = stub_start(s);
    tcg_out_st(s, TCG_TYPE_I64, REG_TARGET, TCG_AREG0, pc_offset);
    link_stubs.leave = stub_start(s);
    tcg_out_move_pins(s, pinned_regs, true);
    if (regions_use_frame) {
        tcg_out_save_vectors(s);
    }
    tcg_out_jmp(s, tcg_code_gen_epilogue);

    if (regions_in_use) {
        region_emit_stubs();
    }
}
