/*
 * The integer SSE operations on AArch64. A vector result never shares its
 * register with an input, except for SSE_INSERT.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* The full products of 16-bit elements: the low four in T0, the rest in T1. */
static void sse_out_long_products(TCGContext *s, uint32_t insn,
                                  TCGReg a, TCGReg b)
{
    a64_sized(s, insn, MO_16, SSE_T0, a, b);
    a64_sized(s, insn | A64_HIGH_HALF, MO_16, SSE_T1, a, b);
}

/* pmaddubsw: unsigned bytes of @a times signed bytes of @b. */
static void sse_out_mul_add_bytes(TCGContext *s, TCGReg d, TCGReg a, TCGReg b)
{
    a64_shift_right(s, A64_USHR, MO_16, SSE_T0, a, 8);
    a64_shift_right(s, A64_SSHR, MO_16, SSE_T1, b, 8);
    a64_sized(s, A64_MUL, MO_16, d, SSE_T0, SSE_T1);
    a64_constant(s, MO_16, SSE_T0, 0xff);
    a64_out(s, A64_AND, SSE_T0, SSE_T0, a);
    a64_shift_left(s, A64_SHL, MO_16, SSE_T1, b, 8);
    a64_shift_right(s, A64_SSHR, MO_16, SSE_T1, SSE_T1, 8);
    a64_sized(s, A64_MUL, MO_16, SSE_T0, SSE_T0, SSE_T1);
    a64_sized(s, A64_SQADD, MO_16, d, d, SSE_T0);
}

/* The host reads a count as a signed byte, so saturate it at 127. */
static void sse_out_shift(TCGContext *s, SseDesc desc, TCGReg d,
                          TCGReg a, TCGReg b)
{
    MemOp count_size = desc.imm & SSE_BY_ELEMENT ? desc.vece : MO_64;
    int excess = (8 << count_size) - 7;

    a64_shift_left(s, A64_UQSHL, count_size, d, b, excess);
    a64_shift_right(s, A64_USHR, count_size, d, d, excess);
    if (!(desc.imm & SSE_BY_ELEMENT)) {
        a64_element(s, A64_DUP, MO_8, d, d, 0);
    }
    if (desc.op != SSE_SHL) {
        a64_sized(s, A64_NEG, MO_8, d, d, 0);
    }
    a64_sized(s, desc.op == SSE_SAR ? A64_SSHL : A64_USHL, desc.vece, d, a, d);
}

/* The host adds the round key first, and x86 adds it last. */
static void sse_out_aes(TCGContext *s, SseDesc desc, TCGReg d,
                        TCGReg a, TCGReg b)
{
    bool decrypt = desc.imm & SSE_AES_DECRYPT;

    a64_constant(s, MO_8, d, 0);
    a64_out(s, decrypt ? A64_AESD : A64_AESE, d, a, 0);
    if (!(desc.imm & SSE_AES_LAST)) {
        a64_out(s, decrypt ? A64_AESIMC : A64_AESMC, d, d, 0);
    }
    a64_out(s, A64_EOR, d, d, b);
}

static void sse_out_carryless_mul(TCGContext *s, SseDesc desc, TCGReg d,
                                  TCGReg a, TCGReg b)
{
    bool high_a = desc.imm & 0x01, high_b = desc.imm & 0x10;

    if (high_a != high_b) {
        a64_element(s, A64_DUP, MO_64, d, b, high_b);
        b = d;
    }
    a64_sized(s, A64_PMULL | (high_a ? A64_HIGH_HALF : 0), MO_64, d, a, b);
}

/* Folds neighbours together until each half has its signs in its low byte. */
static void sse_out_sign_mask(TCGContext *s, MemOp vece, TCGReg r, TCGReg b)
{
    int gathered = 1;

    a64_shift_right(s, A64_USHR, vece, SSE_T0, b, (8 << vece) - 1);
    for (; vece < MO_64; vece++, gathered *= 2) {
        a64_shift_right(s, A64_USRA, vece + 1, SSE_T0, SSE_T0,
                        (8 << vece) - gathered);
    }
    a64_element(s, A64_UMOV, MO_8, r, SSE_T0, 0);
    a64_element(s, A64_UMOV, MO_8, TCG_REG_TMP0, SSE_T0, 8);
    tcg_out_dep(s, TCG_TYPE_I32, r, TCG_REG_TMP0, gathered, gathered);
}

static void sse_out_integer(TCGContext *s, SseDesc desc, TCGReg d,
                            TCGReg a, TCGReg b, TCGReg c)
{
    MemOp vece = desc.vece;
    uint32_t insn;

    switch (desc.op) {
    case SSE_LOOKUP:
        a64_constant(s, MO_8, d, 0x8f);
        a64_out(s, A64_AND, d, d, b);
        a64_out(s, A64_TBL1, d, a, d);
        break;
    case SSE_SELECT:
        a64_sized(s, A64_CMLT0, vece, d, c, 0);
        a64_out(s, A64_BSL, d, b, a);
        break;
    case SSE_PACK_SIGNED:
    case SSE_PACK_UNSIGNED:
        insn = desc.op == SSE_PACK_SIGNED ? A64_SQXTN : A64_SQXTUN;
        a64_sized(s, insn, vece - 1, d, a, 0);
        a64_sized(s, insn | A64_HIGH_HALF, vece - 1, d, b, 0);
        break;
    case SSE_EXTEND_SIGNED:
        a64_shift_left(s, A64_SSHLL, vece, d, b, 0);
        break;
    case SSE_EXTEND_UNSIGNED:
        a64_shift_left(s, A64_USHLL, vece, d, b, 0);
        break;
    case SSE_AVERAGE:
        a64_sized(s, A64_URHADD, vece, d, a, b);
        break;
    case SSE_APPLY_SIGN:
        a64_sized(s, A64_CMLT0, vece, d, b, 0);
        a64_sized(s, A64_CMGT0, vece, SSE_T0, b, 0);
        a64_sized(s, A64_SUB, vece, d, d, SSE_T0);
        a64_sized(s, A64_MUL, vece, d, d, a);
        break;
    case SSE_SUM_DIFFERENCES:
        a64_sized(s, A64_UABD, MO_8, d, a, b);
        for (; vece < MO_64; vece++) {
            a64_sized(s, A64_UADDLP, vece, d, d, 0);
        }
        break;
    case SSE_MUL_ADD:
        if (vece == MO_8) {
            sse_out_mul_add_bytes(s, d, a, b);
        } else {
            sse_out_long_products(s, A64_SMULL, a, b);
            a64_sized(s, A64_ADDP, MO_32, d, SSE_T0, SSE_T1);
        }
        break;
    case SSE_MUL_HIGH_SIGNED:
    case SSE_MUL_HIGH_UNSIGNED:
        insn = desc.op == SSE_MUL_HIGH_SIGNED ? A64_SMULL : A64_UMULL;
        sse_out_long_products(s, insn, a, b);
        a64_sized(s, A64_UZP2, MO_16, d, SSE_T0, SSE_T1);
        break;
    case SSE_MUL_HIGH_ROUNDED:
        sse_out_long_products(s, A64_SMULL, a, b);
        a64_shift_right(s, A64_RSHRN, MO_16, d, SSE_T0, 15);
        a64_shift_right(s, A64_RSHRN | A64_HIGH_HALF, MO_16, d, SSE_T1, 15);
        break;
    case SSE_MUL_EVEN_SIGNED:
    case SSE_MUL_EVEN_UNSIGNED:
        insn = desc.op == SSE_MUL_EVEN_SIGNED ? A64_SMULL : A64_UMULL;
        a64_sized(s, A64_XTN, MO_32, SSE_T0, a, 0);
        a64_sized(s, A64_XTN, MO_32, SSE_T1, b, 0);
        a64_sized(s, insn, MO_32, d, SSE_T0, SSE_T1);
        break;
    case SSE_SHL:
    case SSE_SHR:
    case SSE_SAR:
        sse_out_shift(s, desc, d, a, b);
        break;
    case SSE_AES:
        sse_out_aes(s, desc, d, a, b);
        break;
    case SSE_CARRYLESS_MUL:
        sse_out_carryless_mul(s, desc, d, a, b);
        break;
    case SSE_SHA1_ROUNDS ... SSE_SHA256_MESSAGE_2:
        sse_out_sha(s, desc, d, a, b, c);
        break;
    case SSE_SIGN_MASK:
        sse_out_sign_mask(s, vece, d, b);
        break;
    case SSE_EXTRACT:
        insn = A64_UMOV | (vece == MO_64 ? A64_HIGH_HALF : 0);
        a64_element(s, insn, vece, d, b, desc.imm);
        break;
    case SSE_FROM_GPR:
        insn = vece == MO_64 ? A64_WIDE_GPR | A64_DOUBLE : 0;
        a64_out(s, A64_FMOV_FROM_GPR | insn, d, b, 0);
        break;
    case SSE_INSERT:
        a64_element(s, A64_INS_GPR, vece, d, b, desc.imm);
        break;
    default:
        sse_out_shuffle(s, desc, d, a, b);
        break;
    }
}
