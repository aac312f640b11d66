/*
 * Shortcuts for the usual cases of division, strings and system calls.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/system-call.h"
#include "tcg/regions.h"

#define HELPER_H "target/i386/strings/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* Below this many elements the translated loop beats a call. */
#define BULK_COUNT 32

/* Comes before QEMU's loop, which finishes whatever is left. */
static void gen_bulk_string(DisasContext *s, X86DecodedInsn *decode)
{
    TCGv_i32 size = tcg_constant_i32(decode->op[1].ot);
    TCGLabel *loop = gen_new_label();

    gen_update_cc_op(s);
    tcg_gen_brcondi_tl(TCG_COND_LTU, cpu_regs[R_ECX], BULK_COUNT, loop);
    tcg_gen_locked_fence();
    if (decode->e.gen == gen_MOVS) {
        gen_helper_bulk_movs(tcg_env, size);
    } else {
        gen_helper_bulk_stos(tcg_env, size);
    }
    tcg_gen_locked_fence();
    gen_set_label(loop);
}

/* Divides inline if the dividend fits one register and nothing can trap. */
static void gen_division(DisasContext *s, X86DecodedInsn *decode)
{
    bool sign = decode->e.gen == gen_IDIV;
    MemOp size = decode->op[1].ot;
    TCGLabel *general = gen_new_label(), *done = gen_new_label();
    TCGv divisor = tcg_temp_new(), low = tcg_temp_new(), t = tcg_temp_new();

    tcg_gen_ext_tl(divisor, gen_read_operand(s, decode, 1, t),
                   size | (sign ? MO_SIGN : 0));
    tcg_gen_ext_tl(low, cpu_regs[R_EAX], size | (sign ? MO_SIGN : 0));
    if (sign) {
        tcg_gen_sari_tl(t, low, 63);
    } else {
        tcg_gen_movi_tl(t, 0);
    }
    gen_branch_if(compare(TCG_COND_NE, cpu_regs[R_EDX], t, size), general);
    tcg_gen_brcondi_tl(sign ? TCG_COND_LE : TCG_COND_EQ, divisor, 0, general);

    (sign ? tcg_gen_div_tl : tcg_gen_divu_tl)(t, low, divisor);
    gen_op_mov_reg_v(s, size, R_EAX, t);
    tcg_gen_mul_tl(t, t, divisor);
    tcg_gen_sub_tl(t, low, t);
    gen_op_mov_reg_v(s, size, R_EDX, t);
    tcg_gen_br(done);

    gen_set_label(general);
    tcg_gen_mov_tl(s->T0, divisor);
    decode->e.gen(s, decode);
    gen_set_label(done);
}

/* Comes before QEMU's code, which makes all other calls. */
static void gen_plain_system_call(DisasContext *s)
{
    TCGv_i32 is_done = tcg_temp_new_i32();
    TCGLabel *other = gen_new_label();

    gen_update_cc_op(s);
    guest_gen_plain_system_call(is_done, s->pc);
    tcg_gen_brcondi_i32(TCG_COND_EQ, is_done, 0, other);
    tcg_gen_jump_direct(s->pc);
    gen_set_label(other);
}

static bool compares_strings(X86GenFunc gen)
{
    return gen == gen_PCMPESTRI || gen == gen_PCMPESTRM ||
           gen == gen_PCMPISTRI || gen == gen_PCMPISTRM;
}

/* Takes the place of QEMU's four emitters. */
static void gen_compare_strings(DisasContext *s, X86DecodedInsn *decode)
{
    uint32_t control = (uint8_t)decode->immediate | (decode->b & 3) << 8 |
                       s->vex_w << 10;

    gen_helper_compare_strings(s->T0, tcg_env, op_ptr(decode, 1),
                               op_ptr(decode, 2), tcg_constant_i32(control));
    decode->cc_src = s->T0;
    decode->cc_op = CC_OP_EFLAGS;
    if (!(decode->b & 1) && (s->prefix & PREFIX_VEX)) {
        tcg_gen_gvec_dup_imm(MO_64, ZMM_OFFSET(0) + sizeof(XMMReg),
                             sizeof(XMMReg), sizeof(XMMReg), 0);
    }
}

/* Needs settled flags. Returns false if QEMU's emitter must follow. */
static bool gen_shortcut(DisasContext *s, X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;

    /* Regions are off for a debugger, which may stop in a system call. */
    if (gen == gen_SYSCALL && regions_in_use && s->jmp_opt && CODE64(s) &&
        technique_on(TECHNIQUE_SYSCALLS)) {
        gen_plain_system_call(s);
    }
    if (compares_strings(gen) && technique_on(TECHNIQUE_VECTOR)) {
        decode->e.gen = gen_compare_strings;
    }
    if (!technique_on(TECHNIQUE_INTEGER) || s->aflag != MO_64) {
        return false;
    }
    if ((gen == gen_DIV || gen == gen_IDIV) && decode->op[1].ot >= MO_32) {
        gen_division(s, decode);
        return true;
    }
    /* A debugger steps through the repetitions one by one. */
    if ((gen == gen_MOVS || gen == gen_STOS) && (s->prefix & PREFIX_REPZ) &&
        s->override < 0 && s->jmp_opt) {
        gen_bulk_string(s, decode);
    }
    return false;
}
