/*
 * The floating-point SSE operations on AArch64.
 *
 * A vector result never shares its register with an input. A scalar result is
 * made in T0, and only then inserted in a's register.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* Outcomes of a comparison. */
enum { SSE_LT = 1, SSE_EQ = 2, SSE_GT = 4, SSE_NAN = 8 };

/* x86 keeps a NaN's sign. With FEAT_AFP so should FNEG, but QEMU's does not. */
static void sse_out_negate(TCGContext *s, SseDesc desc, TCGReg d, TCGReg value)
{
    if (afp_is_used()) {
        a64_float(s, a64_fcmeq, desc, d, value, value);
        a64_shift_left(s, A64_SHL, desc.vece, d, d, (8 << desc.vece) - 1);
        a64_out(s, A64_EOR, d, d, value);
    } else {
        a64_float(s, a64_fneg, desc, d, value, 0);
    }
}

/* Puts @value in T2 with the signs of its even or its odd elements flipped. */
static TCGReg sse_out_negate_alternate(TCGContext *s, SseDesc desc,
                                       TCGReg value, bool odd)
{
    sse_out_negate(s, desc, SSE_T2, value);
    for (int i = !odd; i < 16 >> desc.vece; i += 2) {
        a64_copy_element(s, desc.vece, SSE_T2, i, value, i);
    }
    return SSE_T2;
}

static void sse_out_fma(TCGContext *s, SseFloat *f)
{
    static const uint32_t scalar_insns[2][2] = {
        { A64_FMADD, A64_FNMSUB }, { A64_FMSUB, A64_FNMADD }
    };
    SseDesc desc = f->desc;
    bool negate = desc.imm & SSE_FMA_NEGATE_PRODUCT;
    int subtract = desc.imm & SSE_FMA_SUBTRACT;
    TCGReg addend = sse_fma_register(f, 2);
    uint32_t insn = negate ? A64_FMLS : A64_FMLA;

    /* 0 * inf + QNaN is invalid here but not on x86, so do not even try. */
    sse_check_not_nan(s, f, addend);
    if (desc.scalar) {
        insn = scalar_insns[negate][!!subtract] | (addend & 31) << 10;
    } else if (subtract == SSE_FMA_SUBTRACT) {
        sse_out_negate(s, desc, f->result, addend);
    } else if (subtract) {
        a64_move(s, f->result, sse_out_negate_alternate(
                     s, desc, addend, subtract == SSE_FMA_SUBTRACT_ODD));
    } else {
        a64_move(s, f->result, addend);
    }
    a64_out(s, insn | a64_precision(desc), f->result,
            sse_fma_register(f, 0), sse_fma_register(f, 1));
    sse_check_not_small(s, f);
}

/* x86 returns b unless a wins, and under DAZ it returns the flushed value. */
static void sse_out_min_max(TCGContext *s, const SseFloat *f)
{
    SseDesc desc = f->desc;
    TCGReg d = f->result, a = f->inputs[0], b = f->inputs[1];
    bool is_max = desc.op == SSE_FMAX;

    if (afp_is_used()) {
        a64_float(s, is_max ? a64_fmax : a64_fmin, desc, d, a, b);
        return;
    }
    a64_float(s, a64_fcmgt, desc, d, is_max ? a : b, is_max ? b : a);
    a64_out(s, A64_BSL, d, a, b);
    if (!f->is_unchecked) {
        a64_float(s, a64_fcmeq0, desc, SSE_T1, d, 0);
        a64_shift_right(s, A64_USHR, desc.vece, SSE_T1, SSE_T1, 1);
        a64_out(s, A64_BIC, d, d, SSE_T1);
    }
}

/* Tests for a set of ordered outcomes, raising invalid for any NaN. */
static void sse_out_signalling_compare(TCGContext *s, SseDesc desc,
                                       int outcomes, TCGReg d,
                                       TCGReg a, TCGReg b)
{
    A64Float insn = outcomes & SSE_EQ ? a64_fcmge : a64_fcmgt;

    switch (outcomes & ~SSE_EQ) {
    case SSE_GT:
        a64_float(s, insn, desc, d, a, b);
        break;
    case SSE_LT:
        a64_float(s, insn, desc, d, b, a);
        break;
    default:
        a64_float(s, insn, desc, SSE_T2, a, b);
        a64_float(s, insn, desc, d, b, a);
        a64_out(s, outcomes & SSE_LT ? A64_ORR : A64_AND, d, d, SSE_T2);
        break;
    }
}

/* Only the test for equality is quiet, so hide NaNs from the others. */
static void sse_out_quiet_compare(TCGContext *s, SseDesc desc, int outcomes,
                                  TCGReg d, TCGReg a, TCGReg b)
{
    if (outcomes == SSE_EQ) {
        a64_float(s, a64_fcmeq, desc, d, a, b);
        return;
    }
    a64_float(s, a64_fcmeq, desc, d, a, a);
    a64_float(s, a64_fcmeq, desc, SSE_T1, b, b);
    if (outcomes == (SSE_LT | SSE_EQ | SSE_GT)) {
        a64_out(s, A64_AND, d, d, SSE_T1);
        return;
    }
    a64_out(s, A64_AND, SSE_T1, SSE_T1, d);
    a64_out(s, A64_AND, d, a, SSE_T1);
    a64_out(s, A64_AND, SSE_T2, b, SSE_T1);
    if (outcomes == (SSE_LT | SSE_GT)) {
        a64_float(s, a64_fcmeq, desc, d, d, SSE_T2);
        a64_out(s, A64_BIC, d, SSE_T1, d);
    } else if (outcomes) {
        sse_out_signalling_compare(s, desc, outcomes, d, d, SSE_T2);
        a64_out(s, A64_AND, d, d, SSE_T1);
    } else {
        a64_constant(s, MO_8, d, 0);
    }
}

static void sse_out_compare(TCGContext *s, SseDesc desc, TCGReg d,
                            TCGReg a, TCGReg b)
{
    /* Bit 2 of the predicate negates, 3 flips NaNs, and 4 flips signalling. */
    static const uint8_t base[4] = {
        SSE_EQ, SSE_LT, SSE_LT | SSE_EQ, SSE_NAN
    };
    int outcomes = base[desc.imm & 3] ^ (desc.imm & 4 ? 15 : 0) ^
                   (desc.imm & 8 ? SSE_NAN : 0);
    bool signals = !!(base[desc.imm & 3] & SSE_LT) ^ !!(desc.imm & 16);
    bool invert = outcomes & SSE_NAN;

    outcomes ^= invert ? 15 : 0;
    if (signals) {
        sse_out_signalling_compare(s, desc, outcomes, d, a, b);
    } else {
        sse_out_quiet_compare(s, desc, outcomes, d, a, b);
    }
    if (invert) {
        a64_out(s, A64_NOT, d, d, 0);
    }
}

static void sse_out_comi(TCGContext *s, SseDesc desc, TCGReg r,
                         TCGReg a, TCGReg b)
{
    enum { CF = 0x01, PF = 0x04, ZF = 0x40 };

    a64_out(s, (desc.imm & SSE_SIGNAL ? A64_FCMPE : A64_FCMP) |
            a64_precision(desc), 0, a, b);
    tcg_out_movi(s, TCG_TYPE_I32, r, ZF);
    tcg_out_movi(s, TCG_TYPE_I32, TCG_REG_TMP0, ZF | PF | CF);
    a64_out(s, A64_CSEL | A64_EQUAL << 12, r, r, TCG_REG_XZR);
    a64_out(s, A64_CSINC | A64_GREATER_OR_EQUAL << 12, r, r, r);
    a64_out(s, A64_CSEL | A64_UNORDERED << 12, r, TCG_REG_TMP0, r);
}

static void sse_out_round(TCGContext *s, SseDesc desc, TCGReg d, TCGReg b)
{
    const A64Float by_mode[4] = {
        a64_frintn, a64_frintm, a64_frintp, a64_frintz
    };
    bool current_mode = desc.imm & 4, quiet = desc.imm & 8;

    if (!quiet) {
        a64_float(s, a64_frintx, desc, d, b, 0);
    }
    if (!current_mode) {
        a64_float(s, by_mode[desc.imm & 3], desc, d, b, 0);
    } else if (quiet) {
        a64_float(s, a64_frinti, desc, d, b, 0);
    }
}

/* The host's estimates are too coarse, and refining them would raise flags. */
static void sse_out_reciprocal(TCGContext *s, SseFloat *f)
{
    TCGReg divisor = f->inputs[1];

    tcg_out32(s, A64_MRS_FPSR | TCG_REG_TMP1);
    if (f->desc.op == SSE_FRSQRT) {
        a64_float(s, a64_fsqrt, f->desc, f->result, divisor, 0);
        divisor = f->result;
    }
    a64_constant(s, MO_32, SSE_T1, 0x3f800000);
    a64_float(s, a64_fdiv, f->desc, f->result, SSE_T1, divisor);
    tcg_out32(s, A64_MSR_FPSR | TCG_REG_TMP1);
    sse_check_not_nan(s, f, f->result);
}

static void sse_out_to_integer(TCGContext *s, SseFloat *f)
{
    SseDesc desc = f->desc;
    TCGReg value = f->inputs[1];

    sse_check_fits_integer(s, f);
    if (!(desc.imm & SSE_TRUNCATE)) {
        a64_float(s, a64_frintx, desc, SSE_T1, value, 0);
        value = SSE_T1;
    }
    if (desc.op == SSE_TO_INTEGER) {
        a64_out(s, A64_FCVTZS_TO_GPR | a64_precision(desc) |
                (desc.imm & SSE_WIDE ? A64_WIDE_GPR : 0), f->result, value, 0);
        return;
    }
    a64_out(s, A64_FCVTZS | a64_precision(desc), f->result, value, 0);
    if (desc.vece == MO_64) {
        a64_sized(s, A64_XTN, MO_32, f->result, f->result, 0);
    }
}

static void sse_out_arithmetic(TCGContext *s, SseFloat *f, A64Float insn,
                               TCGReg a, TCGReg b)
{
    a64_float(s, insn, f->desc, f->result, a, b);
    sse_check_not_small(s, f);
}

static void sse_out_float_result(TCGContext *s, SseFloat *f)
{
    SseDesc desc = f->desc;
    TCGReg d = f->result, a = f->inputs[0], b = f->inputs[1];

    switch (desc.op) {
    case SSE_FADD:
        sse_out_arithmetic(s, f, a64_fadd, a, b);
        break;
    case SSE_FSUB:
        sse_out_arithmetic(s, f, a64_fsub, a, b);
        break;
    case SSE_FMUL:
        sse_out_arithmetic(s, f, a64_fmul, a, b);
        break;
    case SSE_FDIV:
        sse_out_arithmetic(s, f, a64_fdiv, a, b);
        break;
    case SSE_FADDSUB:
        sse_out_arithmetic(s, f, a64_fadd, a,
                           sse_out_negate_alternate(s, desc, b, false));
        break;
    case SSE_FNARROW:
        sse_out_arithmetic(s, f, a64_fnarrow, b, 0);
        break;
    case SSE_FWIDEN:
        a64_float(s, a64_fwiden, desc, d, b, 0);
        break;
    case SSE_FMA:
        sse_out_fma(s, f);
        break;
    case SSE_FMIN:
    case SSE_FMAX:
        sse_out_min_max(s, f);
        break;
    case SSE_FCOMPARE:
        sse_out_compare(s, desc, d, a, b);
        break;
    case SSE_FCOMI:
        sse_out_comi(s, desc, d, a, b);
        break;
    case SSE_FSQRT:
        a64_float(s, a64_fsqrt, desc, d, b, 0);
        sse_check_not_nan(s, f, d);
        break;
    case SSE_FRCP:
    case SSE_FRSQRT:
        sse_out_reciprocal(s, f);
        break;
    case SSE_FROUND:
        sse_out_round(s, desc, d, b);
        break;
    case SSE_FROM_INT32:
        if (desc.vece == MO_64) {
            a64_shift_left(s, A64_SSHLL, MO_32, d, b, 0);
            b = d;
        }
        a64_out(s, A64_SCVTF | a64_precision(desc), d, b, 0);
        break;
    case SSE_FROM_INTEGER:
        a64_out(s, A64_SCVTF_FROM_GPR | a64_precision(desc) |
                (desc.imm & SSE_WIDE ? A64_WIDE_GPR : 0), d, b, 0);
        break;
    case SSE_TO_INT32:
    case SSE_TO_INTEGER:
        sse_out_to_integer(s, f);
        break;
    default:
        g_assert_not_reached();
    }
}

static void sse_out_float(TCGContext *s, SseDesc desc, const TCGArg *args)
{
    bool merges = desc.scalar && !sse_writes_gpr(desc);
    SseFloat f = {
        .desc = desc,
        .result = merges ? SSE_T0 : args[0],
        .inputs = { args[1], args[2], args[3] },
        .limit = args[4],
        .is_unchecked = afp_is_used(),
    };

    sse_out_float_result(s, &f);
    sse_end_checked(s, &f);
    if (merges) {
        MemOp size = desc.op == SSE_FWIDEN ? MO_64 : sse_result_desc(desc).vece;

        a64_copy_element(s, size, args[0], 0, SSE_T0, 0);
    }
}
