/*
 * The way from AArch64's floating point to sse_compute_exactly().
 *
 * The two machines agree, flags included, unless a result is a NaN or no
 * larger than the smallest normal number. They choose NaNs differently, and
 * AArch64 judges underflow before rounding where x86 does so after. So inline
 * code checks each result, and code after the block deals with the suspects.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* An operation being emitted. */
typedef struct SseFloat {
    SseDesc desc;
    TCGReg result, inputs[3], limit;
    bool is_unchecked;          /* NaNs are right, or the caller's concern */
    tcg_insn_unit *if_small;    /* taken for a NaN or a small result */
    tcg_insn_unit *if_wrong;    /* taken when only software will do */
    const tcg_insn_unit *resume;
    struct SseFloat *next;
} SseFloat;

/* Those of the block's operations that may fall back. */
static __thread SseFloat *sse_fallbacks;

/*
 * Calls sse_compute_exactly() on the SseCall at the stack pointer. It keeps
 * all registers but the scratch ones, so inline code need save nothing.
 */
asm(".pushsection .text\n"
    ".p2align 2\n"
    ".type sse_fallback_thunk, %function\n"
    "sse_fallback_thunk:\n"
    "   hint 34\n" /* bti c */
    "   stp x29, x30, [sp, -160]!\n"
    "   mov x29, sp\n"
    "   stp x0, x1, [sp, 16]\n"
    "   stp x2, x3, [sp, 32]\n"
    "   stp x4, x5, [sp, 48]\n"
    "   stp x6, x7, [sp, 64]\n"
    "   stp x8, x9, [sp, 80]\n"
    "   stp x10, x11, [sp, 96]\n"
    "   stp x12, x13, [sp, 112]\n"
    "   stp x14, x15, [sp, 128]\n"
    "   str x18, [sp, 144]\n"
    "   stp q0, q1, [sp, -464]!\n"
    "   stp q2, q3, [sp, 32]\n"
    "   stp q4, q5, [sp, 64]\n"
    "   stp q6, q7, [sp, 96]\n"
    "   stp q16, q17, [sp, 128]\n"
    "   stp q18, q19, [sp, 160]\n"
    "   stp q20, q21, [sp, 192]\n"
    "   stp q22, q23, [sp, 224]\n"
    "   stp q24, q25, [sp, 256]\n"
    "   stp q26, q27, [sp, 288]\n"
    "   str q28, [sp, 320]\n"
    "   stp q8, q9, [sp, 336]\n"
    "   stp q10, q11, [sp, 368]\n"
    "   stp q12, q13, [sp, 400]\n"
    "   stp q14, q15, [sp, 432]\n"
    "   mov x0, x19\n"
    "   add x1, x29, 160\n"
    "   bl sse_compute_exactly\n"
    "   ldp q14, q15, [sp, 432]\n"
    "   ldp q12, q13, [sp, 400]\n"
    "   ldp q10, q11, [sp, 368]\n"
    "   ldp q8, q9, [sp, 336]\n"
    "   ldr q28, [sp, 320]\n"
    "   ldp q26, q27, [sp, 288]\n"
    "   ldp q24, q25, [sp, 256]\n"
    "   ldp q22, q23, [sp, 224]\n"
    "   ldp q20, q21, [sp, 192]\n"
    "   ldp q18, q19, [sp, 160]\n"
    "   ldp q16, q17, [sp, 128]\n"
    "   ldp q6, q7, [sp, 96]\n"
    "   ldp q4, q5, [sp, 64]\n"
    "   ldp q2, q3, [sp, 32]\n"
    "   ldp q0, q1, [sp], 464\n"
    "   ldr x18, [sp, 144]\n"
    "   ldp x14, x15, [sp, 128]\n"
    "   ldp x12, x13, [sp, 112]\n"
    "   ldp x10, x11, [sp, 96]\n"
    "   ldp x8, x9, [sp, 80]\n"
    "   ldp x6, x7, [sp, 64]\n"
    "   ldp x4, x5, [sp, 48]\n"
    "   ldp x2, x3, [sp, 32]\n"
    "   ldp x0, x1, [sp, 16]\n"
    "   ldp x29, x30, [sp], 160\n"
    "   ret\n"
    ".size sse_fallback_thunk, . - sse_fallback_thunk\n"
    ".popsection");

QEMU_BUILD_BUG_ON(TCG_AREG0 != TCG_REG_X19);
QEMU_BUILD_BUG_ON(sizeof(SseCall) > TCG_STATIC_CALL_ARGS_SIZE);

static const tcg_insn_unit *sse_fallback_thunk_address(void)
{
    const tcg_insn_unit *address;

    asm("adrp %0, sse_fallback_thunk\n"
        "add %0, %0, :lo12:sse_fallback_thunk" : "=r"(address));
    return address;
}

/* @desc as it applies to the result. */
static SseDesc sse_result_desc(SseDesc desc)
{
    if (desc.op == SSE_FNARROW) {
        desc.vece = MO_32;
    }
    return desc;
}

/*
 * Compares the least or the greatest element of @value with @limit, or with
 * itself if that is 0. A NaN in any element makes it unordered. Clobbers T1.
 */
static void sse_out_compare_extreme(TCGContext *s, SseDesc desc, bool greatest,
                                    TCGReg value, TCGReg limit)
{
    static const uint32_t reduce[2][2] = {
        { A64_FMINV_S, A64_FMAXV_S }, { A64_FMINP_D, A64_FMAXP_D }
    };

    if (!desc.scalar) {
        a64_out(s, reduce[desc.vece == MO_64][greatest], SSE_T1, value, 0);
        value = SSE_T1;
    }
    a64_out(s, A64_FCMP | a64_precision(desc), 0, value, limit ?: value);
}

static void sse_check_not_nan(TCGContext *s, SseFloat *f, TCGReg value)
{
    if (!f->is_unchecked) {
        sse_out_compare_extreme(s, f->desc, true, value, 0);
        f->if_wrong = a64_branch_if(s, A64_UNORDERED);
    }
}

/* The upper half of a narrowed vector is zero, so look only at the lower. */
static void sse_out_compare_least(TCGContext *s, const SseFloat *f)
{
    if (f->desc.op == SSE_FNARROW && !f->desc.scalar) {
        a64_element(s, A64_DUP, MO_64, SSE_T1, SSE_T1, 0);
    }
    sse_out_compare_extreme(s, sse_result_desc(f->desc), false, SSE_T1,
                            f->limit);
}

static void sse_check_not_small(TCGContext *s, SseFloat *f)
{
    if (!f->is_unchecked) {
        a64_float(s, a64_fabs, sse_result_desc(f->desc), SSE_T1, f->result, 0);
        sse_out_compare_least(s, f);
        f->if_small = a64_branch_if(s, A64_NOT_GREATER);
    }
}

static void sse_check_fits_integer(TCGContext *s, SseFloat *f)
{
    if (f->desc.scalar) {
        a64_float(s, a64_fabs, f->desc, SSE_T1, f->inputs[1], 0);
        a64_out(s, A64_FCMP | a64_precision(f->desc), 0, SSE_T1, f->limit);
        f->if_wrong = a64_branch_if(s, A64_NOT_LESS);
        return;
    }
    /* If all fit, the least of their masks is a NaN. */
    a64_float(s, a64_facgt, f->desc, SSE_T1, f->limit, f->inputs[1]);
    a64_sized(s, A64_UMINV, MO_32, SSE_T1, SSE_T1, 0);
    a64_out(s, A64_FCMP, 0, SSE_T1, SSE_T1);
    f->if_wrong = a64_branch_if(s, A64_EQUAL);
}

/* Ends the part of @f that its fallback replaces. */
static void sse_end_checked(TCGContext *s, SseFloat *f)
{
    if (f->if_small || f->if_wrong) {
        f->resume = tcg_splitwx_to_rx(s->code_ptr);
        f->next = sse_fallbacks;
        sse_fallbacks = memcpy(tcg_malloc(sizeof(*f)), f, sizeof(*f));
    }
}

static TCGReg sse_fma_register(const SseFloat *f, int n)
{
    return f->inputs[sse_fma_input(f->desc, n)];
}

/* Sets in T2 the elements for which a zero result cannot be an underflow. */
static void sse_out_zero_is_exact(TCGContext *s, const SseFloat *f)
{
    SseDesc desc = f->desc;
    TCGReg a = f->inputs[0], b = f->inputs[1];

    switch (desc.op) {
    case SSE_FMA:
        /* Cancelling an addend this large leaves no bits to lose. */
        a64_constant(s, MO_32, SSE_T2, 0x20000000);
        a64_float(s, a64_facgt, desc, SSE_T2, sse_fma_register(f, 2), SSE_T2);
        for (int i = 0; i < 2; i++) {
            a64_float(s, a64_fcmeq0, desc, SSE_T1, sse_fma_register(f, i), 0);
            a64_out(s, A64_ORR, SSE_T2, SSE_T2, SSE_T1);
        }
        break;
    case SSE_FMUL:
        a64_float(s, a64_fcmeq0, desc, SSE_T1, a, 0);
        a64_float(s, a64_fcmeq0, desc, SSE_T2, b, 0);
        a64_out(s, A64_ORR, SSE_T2, SSE_T2, SSE_T1);
        break;
    case SSE_FDIV:
        a64_float(s, a64_fcmeq0, desc, SSE_T2, a, 0);
        break;
    case SSE_FNARROW:
        a64_float(s, a64_fcmeq0, desc, SSE_T2, b, 0);
        a64_sized(s, A64_XTN, MO_32, SSE_T2, SSE_T2, 0);
        break;
    default:
        a64_float(s, a64_fabs, desc, SSE_T1, a, 0);
        a64_float(s, a64_fabs, desc, SSE_T2, b, 0);
        a64_float(s, a64_fcmeq, desc, SSE_T2, SSE_T1, SSE_T2);
        break;
    }
}

/* Exact zeros are common. Check again with a number near 2 in their place. */
static bool sse_out_accept_zeros(TCGContext *s, const SseFloat *f)
{
    SseDesc desc = sse_result_desc(f->desc);

    sse_out_zero_is_exact(s, f);
    a64_float(s, a64_fcmeq0, desc, SSE_T1, f->result, 0);
    a64_out(s, A64_AND, SSE_T2, SSE_T2, SSE_T1);
    a64_shift_right(s, A64_USHR, desc.vece, SSE_T2, SSE_T2, 2);
    a64_float(s, a64_fabs, desc, SSE_T1, f->result, 0);
    a64_out(s, A64_ORR, SSE_T1, SSE_T1, SSE_T2);
    sse_out_compare_least(s, f);
    return reloc_pc19(a64_branch_if(s, A64_GREATER), f->resume);
}

static bool sse_out_fallback(TCGContext *s, const SseFloat *f)
{
    if (f->if_small &&
        !(reloc_pc19(f->if_small, tcg_splitwx_to_rx(s->code_ptr)) &&
          sse_out_accept_zeros(s, f))) {
        return false;
    }
    if (f->if_wrong &&
        !reloc_pc19(f->if_wrong, tcg_splitwx_to_rx(s->code_ptr))) {
        return false;
    }
    for (int i = 0; i < (f->desc.op == SSE_FMA ? 3 : 2); i++) {
        tcg_out_st(s, TCG_TYPE_V128, f->inputs[i], TCG_REG_SP,
                   offsetof(SseCall, values[i]));
    }
    tcg_out_movi(s, TCG_TYPE_I32, TCG_REG_TMP0, f->desc.word);
    tcg_out_st(s, TCG_TYPE_I32, TCG_REG_TMP0, TCG_REG_SP,
               offsetof(SseCall, desc));
    tcg_out_call_int(s, sse_fallback_thunk_address());
    tcg_out_ld(s, sse_writes_gpr(f->desc) ? TCG_TYPE_I64 : TCG_TYPE_V128,
               f->result, TCG_REG_SP, offsetof(SseCall, values[0]));
    tcg_out_goto(s, f->resume);
    return true;
}

static void sse_start_code(TCGContext *s)
{
    tcg_regset_set_reg(s->reserved_regs, SSE_T1);
    tcg_regset_set_reg(s->reserved_regs, SSE_T2);
    sse_fallbacks = NULL;
}

/* Fails as tcg_out_ldst_finalize() does. */
static int sse_finish_code(TCGContext *s)
{
    for (const SseFloat *f = sse_fallbacks; f; f = f->next) {
        if (!sse_out_fallback(s, f)) {
            return -2;
        }
        if ((void *)s->code_ptr > s->code_gen_highwater) {
            return -1;
        }
    }
    return 0;
}
