/*
 * Encodings of the AArch64 SIMD and floating-point instructions that the SSE
 * operations use.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* Scratch registers. T1 and T0 are adjacent, for TBL. */
#define SSE_T0 TCG_VEC_TMP0
#define SSE_T1 TCG_REG_V30
#define SSE_T2 TCG_REG_V29

/* Whole vectors or, for the long and narrow forms, their low halves. */
enum {
    A64_HIGH_HALF = 1u << 30,

    A64_AND = 0x4e201c00,
    A64_BIC = 0x4e601c00,
    A64_ORR = 0x4ea01c00,
    A64_EOR = 0x6e201c00,
    A64_BSL = 0x6e601c00,
    A64_NOT = 0x6e205800,

    A64_SUB = 0x6e208400,
    A64_NEG = 0x6e20b800,
    A64_MUL = 0x4e209c00,
    A64_ADDP = 0x4e20bc00,
    A64_SQADD = 0x4e200c00,
    A64_URHADD = 0x6e201400,
    A64_UMINV = 0x6e31a800,
    A64_UABD = 0x6e207400,
    A64_UADDLP = 0x6e202800,
    A64_SSHL = 0x4e204400,
    A64_USHL = 0x6e204400,
    A64_CMGT0 = 0x4e208800,
    A64_CMLT0 = 0x4e20a800,

    A64_SMULL = 0x0e20c000,
    A64_UMULL = 0x2e20c000,
    A64_PMULL = 0x0e20e000,
    A64_XTN = 0x0e212800,
    A64_SQXTN = 0x0e214800,
    A64_SQXTUN = 0x2e212800,

    A64_SHL = 0x4f005400,
    A64_UQSHL = 0x6f007400,
    A64_SSHLL = 0x0f00a400,
    A64_USHLL = 0x2f00a400,
    A64_SSHR = 0x4f000400,
    A64_USHR = 0x6f000400,
    A64_USRA = 0x6f001400,
    A64_RSHRN = 0x0f008c00,

    A64_UZP1 = 0x4e001800,
    A64_UZP2 = 0x4e005800,
    A64_ZIP1 = 0x4e003800,
    A64_ZIP2 = 0x4e007800,
    A64_TRN1 = 0x4e002800,
    A64_TRN2 = 0x4e006800,
    A64_REV64 = 0x4e200800,
    A64_EXT = 0x6e000000,
    A64_TBL1 = 0x4e000000,
    A64_TBL2 = 0x4e002000,

    A64_DUP = 0x4e000400,
    A64_INS = 0x6e000400,
    A64_INS_GPR = 0x4e001c00,
    A64_UMOV = 0x0e003c00,

    A64_AESE = 0x4e284800,
    A64_AESD = 0x4e285800,
    A64_AESMC = 0x4e286800,
    A64_AESIMC = 0x4e287800,
    A64_SHA1C = 0x5e000000,
    A64_SHA1P = 0x5e001000,
    A64_SHA1M = 0x5e002000,
    A64_SHA256H = 0x5e004000,
    A64_SHA256H2 = 0x5e005000,
    A64_SHA256SU0 = 0x5e282800,
    A64_SHA256SU1 = 0x5e006000,

    A64_FMLA = 0x4e20cc00,
    A64_FMLS = 0x4ea0cc00,
    A64_FCVTZS = 0x4ea1b800,
    A64_SCVTF = 0x4e21d800,
    A64_FMINV_S = 0x6eb0f800,
    A64_FMAXV_S = 0x6e30f800,
    A64_FMINP_D = 0x7ef0f800,
    A64_FMAXP_D = 0x7e70f800,

    /* Scalars. */
    A64_DOUBLE = 1u << 22,
    A64_WIDE_GPR = 1u << 31,
    A64_FMADD = 0x1f000000,
    A64_FMSUB = 0x1f008000,
    A64_FNMADD = 0x1f200000,
    A64_FNMSUB = 0x1f208000,
    A64_FCMP = 0x1e202000,
    A64_FCMPE = 0x1e202010,
    A64_FMOV_FROM_GPR = 0x1e270000,
    A64_SCVTF_FROM_GPR = 0x1e220000,
    A64_FCVTZS_TO_GPR = 0x1e380000,

    A64_MRS_FPSR = 0xd53b4420,
    A64_MSR_FPSR = 0xd51b4420,
    A64_B_COND = 0x54000000,
    A64_CSEL = 0x1a800000,
    A64_CSINC = 0x1a800400,
};

/* Conditions, named for their meaning after FCMP. */
enum {
    A64_EQUAL = 0x0,
    A64_NOT_LESS = 0x5,
    A64_UNORDERED = 0x6,
    A64_GREATER_OR_EQUAL = 0xa,
    A64_GREATER = 0xc,
    A64_NOT_GREATER = 0xd,
};

typedef struct A64Float {
    uint32_t vector, scalar;
} A64Float;

static const A64Float
    a64_fadd = { 0x4e20d400, 0x1e202800 },
    a64_fsub = { 0x4ea0d400, 0x1e203800 },
    a64_fmul = { 0x6e20dc00, 0x1e200800 },
    a64_fdiv = { 0x6e20fc00, 0x1e201800 },
    a64_fmax = { 0x4e20f400, 0x1e204800 },
    a64_fmin = { 0x4ea0f400, 0x1e205800 },
    a64_fabs = { 0x4ea0f800, 0x1e20c000 },
    a64_fneg = { 0x6ea0f800, 0x1e214000 },
    a64_fsqrt = { 0x6ea1f800, 0x1e21c000 },
    a64_frintn = { 0x4e218800, 0x1e244000 },
    a64_frintm = { 0x4e219800, 0x1e254000 },
    a64_frintp = { 0x4ea18800, 0x1e24c000 },
    a64_frintz = { 0x4ea19800, 0x1e25c000 },
    a64_frintx = { 0x6e219800, 0x1e274000 },
    a64_frinti = { 0x6ea19800, 0x1e27c000 },
    a64_fwiden = { 0x0e617800, 0x1e22c000 },
    a64_fnarrow = { 0x0e616800, 0x1e624000 },
    a64_fcmeq0 = { 0x4ea0d800, 0x5ea0d800 },
    a64_fcmeq = { 0x4e20e400, 0x5e20e400 },
    a64_fcmge = { 0x6e20e400, 0x7e20e400 },
    a64_fcmgt = { 0x6ea0e400, 0x7ea0e400 },
    a64_facgt = { 0x6ea0ec00, 0x7ea0ec00 };

/* An instruction with one source takes 0 for @m. */
static void a64_out(TCGContext *s, uint32_t insn, TCGReg d, TCGReg n, TCGReg m)
{
    tcg_out32(s, insn | (m & 31) << 16 | (n & 31) << 5 | (d & 31));
}

static void a64_sized(TCGContext *s, uint32_t insn, MemOp vece,
                      TCGReg d, TCGReg n, TCGReg m)
{
    a64_out(s, insn | vece << 22, d, n, m);
}

static uint32_t a64_precision(SseDesc desc)
{
    return desc.vece == MO_64 ? A64_DOUBLE : 0;
}

static void a64_float(TCGContext *s, A64Float insn, SseDesc desc,
                      TCGReg d, TCGReg n, TCGReg m)
{
    a64_out(s, (desc.scalar ? insn.scalar : insn.vector) | a64_precision(desc),
            d, n, m);
}

static void a64_shift_left(TCGContext *s, uint32_t insn, MemOp vece,
                           TCGReg d, TCGReg n, int count)
{
    a64_out(s, insn | ((8 << vece) + count) << 16, d, n, 0);
}

static void a64_shift_right(TCGContext *s, uint32_t insn, MemOp vece,
                            TCGReg d, TCGReg n, int count)
{
    a64_out(s, insn | ((16 << vece) - count) << 16, d, n, 0);
}

/* DUP, INS or UMOV, with element @index. */
static void a64_element(TCGContext *s, uint32_t insn, MemOp vece,
                        TCGReg d, TCGReg n, int index)
{
    a64_out(s, insn, d, n, (index * 2 + 1) << vece);
}

static void a64_copy_element(TCGContext *s, MemOp vece, TCGReg d, int to,
                             TCGReg n, int from)
{
    a64_element(s, A64_INS | from << vece << 11, vece, d, n, to);
}

static void a64_move(TCGContext *s, TCGReg d, TCGReg n)
{
    tcg_out_mov(s, TCG_TYPE_V128, d, n);
}

static void a64_constant(TCGContext *s, MemOp vece, TCGReg d, uint64_t value)
{
    tcg_out_dupi_vec(s, TCG_TYPE_V128, vece, d, dup_const(vece, value));
}

static void a64_literal(TCGContext *s, TCGReg d, uint64_t low, uint64_t high)
{
    new_pool_l2(s, R_AARCH64_CONDBR19, s->code_ptr, 0, low, high);
    tcg_out_insn(s, 3305, LDR_v128, 0, d);
}

/* Returns the branch, for reloc_pc19() to aim. */
static tcg_insn_unit *a64_branch_if(TCGContext *s, int condition)
{
    tcg_out32(s, A64_B_COND | condition);
    return s->code_ptr - 1;
}
