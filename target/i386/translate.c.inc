/*
 * What target/i386/tcg/translate.c calls to form and shorten traces.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/i386/encodings.c.inc"
#include "target/i386/flags.c.inc"
#include "target/i386/checks.c.inc"
#include "target/i386/dead-flags.c.inc"
#include "target/i386/integer.c.inc"
#include "target/i386/slow-insns.c.inc"
#include "target/i386/branch.c.inc"
#ifdef HOST_AARCH64
#include "target/i386/x87/translate.c.inc"
#else
#define gen_short_x87(s, decode) false
#endif

static void pin_guest_registers(void)
{
    /* The most used first, for hosts that cannot hold them all. */
    static const uint8_t order[CPU_NB_REGS] = {
        R_ESP, R_EAX, R_EBX, R_EBP, R_EDX, R_EDI, R_ESI, R_ECX,
        R_R12, R_R13, R_R14, R_R15, R_R8, R_R9, R_R10, R_R11,
    };

    for (int i = 0; i < CPU_NB_REGS; i++) {
        tcg_pin_global(tcgv_i64_temp(cpu_regs[order[i]]));
    }
    tcg_pin_global(tcgv_i64_temp(cpu_cc_dst));
    tcg_pin_global(tcgv_i64_temp(cpu_cc_src));
    tcg_pin_global(tcgv_i32_temp(cpu_cc_op));
    tcg_pin_vectors(ZMM_OFFSET(0), sizeof(ZMMReg));
    tcg_set_pc_global(cpu_eip);
}

static void trace_begin(DisasContext *s)
{
    /* With MPX, branches change the block's flags. */
    if (!cflags_allow_links(tb_cflags(s->base.tb)) ||
        (s->flags & HF_MPX_EN_MASK)) {
        s->jmp_opt = false;
    }
    s->trace.recipe = 0;
    s->trace.sp_lag = 0;
    s->trace.side_exit_count = 0;
    s->trace.has_gate = false;
    s->trace.insn = NULL;
    s->trace.stretch_count = 0;
    for (int i = 0; i < ARRAY_SIZE(s->trace.scratch); i++) {
        s->trace.scratch[i] = tcg_temp_ebb_new_i64();
    }
}

static bool trace_must_end(DisasContext *s)
{
    return guest_gate_is_at(s->base.pc_next);
}

static void gen_gate_return(DisasContext *s)
{
    gen_guest_return(s, 0);
}

/* Before each instruction. Returns true if a gate is all of the block. */
static bool gen_gate(DisasContext *s)
{
    GateResult result;

    if (s->base.num_insns != 1 || !CODE64(s)) {
        return false;
    }
    result = guest_gen_gate(&(GateBlock) {
        s, s->base.pc_next, cpu_regs, gen_guest_jump, gen_gate_return
    });
    s->trace.has_gate = result != GUEST_NO_GATE;
    if (result == GUEST_GATE_ENDS_BLOCK) {
        s->base.pc_next++;
        return true;
    }
    s->base.is_jmp = DISAS_NEXT;
    return false;
}

/*
 * Readies the flags for one of QEMU's own emitters. A recipe can stay if the
 * instruction has nothing to do with flags.
 */
static void gen_hand_over_flags(DisasContext *s, X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;
    X86DecodedOp *result = &decode->op[0];

    if (gen == gen_SETcc && result->has_ea) {
        /* Its emitter may do this too, but then a fault would not know. */
        gen_settle_flags(s);
        gen_compute_eflags(s);
        unwind_to_here(s);
        return;
    }
    if (!s->trace.recipe || result->unit == X86_OP_SSE) {
        return;
    }
    if (gen == gen_CBW || gen == gen_CWD || gen == gen_BSWAP) {
        gen_release_reg(s, result->n);
        return;
    }
    gen_settle_flags(s);
    unwind_to_here(s);
}

static void gen_catch_up_sp(DisasContext *s)
{
    if (s->trace.sp_lag) {
        gen_settle_sp(s);
        unwind_to_here(s);
    }
}

/* For code that is about to leave the block by QEMU's own means. */
static void gen_settle_state(DisasContext *s)
{
    gen_settle_sp(s);
    gen_settle_flags(s);
}

/* Returns false if the instruction is left to QEMU's own emitter. */
static bool gen_trace_insn(DisasContext *s, X86DecodedInsn *decode)
{
    if (encoding_is_undefined(s, decode)) {
        gen_illegal_opcode(s);
        return true;
    }
    ignore_scalar_length(s, decode);
    if (s->trace.insn) {
        region_describe(s, decode);
        return true;
    }
    if (s->trace.sp_lag && !allows_sp_lag(s, decode)) {
        gen_catch_up_sp(s);
    }
    if (gen_linked_branch(s, decode) || gen_short_integer(s, decode)) {
        return true;
    }
    gen_catch_up_sp(s);
    gen_hand_over_flags(s, decode);
    return gen_short_x87(s, decode) || gen_shortcut(s, decode);
}

/* For direct jumps in QEMU's own emitters. */
static void gen_linked_jump(DisasContext *s, vaddr target)
{
    if (target == s->base.pc_next && target != s->pc &&
        (s->prefix & (PREFIX_REPZ | PREFIX_REPNZ))) {
        /* An unfinished string instruction has set RF, a new mode. */
        gen_leave_for(s, tcg_constant_tl(target));
    } else {
        gen_direct_jump(s, target);
    }
}
