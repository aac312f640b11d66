/*
 * The SHA instructions. SHA-1 has its first word in the last element.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static TCGv_vec sse_xor(SseInsn *insn, TCGv_vec a, TCGv_vec b)
{
    return sse_apply_generic(insn, tcg_gen_xor_vec, MO_64, a, b);
}

static TCGv_vec sse_rotate_left(SseInsn *insn, TCGv_vec value, int count)
{
    TCGv_vec high = sse_scratch(insn), low = sse_scratch(insn);

    tcg_gen_shli_vec(MO_32, high, value, count);
    tcg_gen_shri_vec(MO_32, low, value, 32 - count);
    return sse_xor(insn, high, low);
}

static TCGv_vec sse_sha1_next_e(SseInsn *insn, int lane)
{
    TCGv_vec e = sse_rotate_left(insn, sse_operand(insn, 1, 0), 30);

    return sse_apply_generic(insn, tcg_gen_add_vec, MO_32, sse_source(insn, 0),
                             sse_blend(insn, MO_32, 8, sse_zero(), e));
}

static TCGv_vec sse_sha1_message_1(SseInsn *insn, int lane)
{
    TCGv_vec a = sse_operand(insn, 1, 0);

    return sse_xor(insn, a, sse_align(insn, a, sse_source(insn, 0), 8));
}

/* The last word depends on the first. */
static TCGv_vec sse_sha1_message_2(SseInsn *insn, int lane)
{
    TCGv_vec earlier = sse_align(insn, sse_source(insn, 0), sse_zero(), 12);
    TCGv_vec words = sse_rotate_left(
        insn, sse_xor(insn, sse_operand(insn, 1, 0), earlier), 1);
    TCGv_vec first = sse_align(insn, sse_zero(), words, 12);

    return sse_xor(insn, words, sse_rotate_left(insn, first, 1));
}

static TCGv_vec sse_sha1_rounds(SseInsn *insn, int lane)
{
    static const uint32_t constants[] = {
        0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6
    };
    int stage = insn->imm & 3;
    TCGv_vec words = sse_apply_generic(insn, tcg_gen_add_vec, MO_32,
                                       sse_source(insn, 0),
                                       sse_constant(MO_32, constants[stage]));

    return sse_apply(insn, sse_desc(SSE_SHA1_ROUNDS, MO_32, stage),
                     sse_operand(insn, 0, 0), words);
}

static TCGv_vec sse_sha256_rounds(SseInsn *insn, int lane)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse3(insn->desc, r, sse_operand(insn, 1, 0), sse_source(insn, 0),
                 sse_register(insn, 0, 0));
    return r;
}
