/*
 * AES, SHA-1, SHA-256 and carry-less products
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

#define REVERSE_LANES 0x1b
#define ADD_WORDS lanewise(LANE_ADD, MO_32)

/* The host adds the key last, and mixes the columns in the same instruction. */
static void emit_aes_round(void)
{
    bool decrypts = bit(12);
    uint32_t mix_in_place = 0x4e286800 | decrypts << 12 | RD << 5 | RD;
    Reg state = computed(PXOR, v_reg(RD), v(RN));
    Opcode op = decrypts ? AESDECLAST : AESENCLAST;

    if (word_to_fuse() == mix_in_place) {
        fuse();
        op = decrypts ? AESDEC : AESENC;
    }
    set_vector_by(op, state, in_reg(v_zero()));
}

static void emit_aes_mix(void)
{
    Operand zero = in_reg(v_zero());

    set_vector_by(AESENC, computed(AESDECLAST, v_reg(RN), zero), zero);
}

static void emit_aes_unmix(void)
{
    set_vector_by(AESIMC, 0, v(RN));
}

static void emit_carryless_product(void)
{
    Reg result = v_temp();

    vop_imm(PCLMULQDQ, result, v_reg(RN), v(RM), bit(30) * 0x11);
    v_set(RD, result);
}

static Reg shuffled(Opcode op, Reg a, Operand b, int order)
{
    Reg result = v_temp();

    vop_imm(op, result, a, b, order);
    return result;
}

/* The host keeps the state as FEBA and HGDC, and takes the words in XMM0. */
static void emit_sha256_rounds(void)
{
    bool is_second = bit(12);
    Reg words = v_temp(), abcd = v_reg(is_second ? RN : RD);
    Reg efgh = v_reg(is_second ? RD : RN);
    Reg abef = shuffled(SHUFPS, efgh, in_reg(abcd), 0x11);
    Reg cdgh = shuffled(SHUFPS, efgh, in_reg(abcd), 0xbb);

    v_move(words, v(RM));
    vop(SHA256RNDS2, cdgh, 0, in_reg(abef));
    emit_byte_shift(LSR, words, words, 8);
    vop(SHA256RNDS2, abef, 0, in_reg(cdgh));
    vop_imm(SHUFPS, abef, abef, in_reg(cdgh), is_second ? 0x11 : 0xbb);
    v_set(RD, abef);
}

static void emit_sha256_first_update(void)
{
    Reg next = v_reg(RN), words = v_reg(RD);

    vop(SHA256MSG1, words, 0, in_reg(next));
    v_set(RD, words);
}

static void emit_sha256_second_update(void)
{
    Reg last = v_reg(RM), words = shuffled(PALIGNR, last, v(RN), 4);

    vop(ADD_WORDS, words, words, v(RD));
    vop(SHA256MSG2, words, 0, in_reg(last));
    v_set(RD, words);
}

/* The host adds each round's constant itself. */
static void emit_sha1_rounds(void)
{
    static const uint32_t constants[] = { 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc };
    int function = bits(12, 2);
    Reg words = computed(PAND, v_reg(RN), v_constant(UINT32_MAX, 0));
    Reg state = shuffled(PSHUFD, 0, v(RD), REVERSE_LANES);

    vop(ADD_WORDS, words, words, v(RM));
    vop(ADD_WORDS, words, words, v_repeated(MO_32, -constants[function]));
    vop_imm(PSHUFD, words, 0, in_reg(words), REVERSE_LANES);
    vop_imm(SHA1RNDS4, state, 0, in_reg(words), function);
    v_set(RD, shuffled(PSHUFD, 0, in_reg(state), REVERSE_LANES));
}

static Reg rotated_left(Reg value, int count)
{
    Reg low = v_temp(), high = v_temp();

    emit_lane_shift(LSR, MO_32, low, value, 32 - count);
    emit_lane_shift(LSL, MO_32, high, value, count);
    vop(POR, low, low, in_reg(high));
    v_release(high);
    return low;
}

static void emit_sha1_rotation(void)
{
    v_set_low(RD, rotated_left(v_reg(RN), 30), MO_32);
}

static void emit_sha1_first_update(void)
{
    Reg words = shuffled(PALIGNR, v_reg(RN), v(RD), 8);

    vop(PXOR, words, words, v(RD));
    vop(PXOR, words, words, v(RM));
    v_set(RD, words);
}

static void emit_sha1_second_update(void)
{
    Reg words = v_temp(), result;

    emit_byte_shift(LSR, words, v_reg(RN), 4);
    vop(PXOR, words, words, v(RD));
    result = rotated_left(words, 1);
    emit_byte_shift(LSL, words, words, 12);
    vop(PXOR, result, result, in_reg(rotated_left(words, 2)));
    v_set(RD, result);
}

const Pattern crypto_patterns[] = {
    { "01001110 001 01000 010d10 nnnnn ddddd", emit_aes_round, NEEDS_AES },
    { "01001110 001 01000 011010 nnnnn ddddd", emit_aes_mix, NEEDS_AES },
    { "01001110 001 01000 011110 nnnnn ddddd", emit_aes_unmix, NEEDS_AES },
    { "0q001110 111 mmmmm 111000 nnnnn ddddd", emit_carryless_product,
      NEEDS_PMULL },

    { "01011110 000 mmmmm 001100 nnnnn ddddd", emit_sha1_first_update,
      NEEDS_SHA },
    { "01011110 000 mmmmm 00ff00 nnnnn ddddd", emit_sha1_rounds, NEEDS_SHA },
    { "01011110 000 mmmmm 010h00 nnnnn ddddd", emit_sha256_rounds, NEEDS_SHA },
    { "01011110 000 mmmmm 011000 nnnnn ddddd", emit_sha256_second_update,
      NEEDS_SHA },
    { "01011110 001 01000 000010 nnnnn ddddd", emit_sha1_rotation, NEEDS_SHA },
    { "01011110 001 01000 000110 nnnnn ddddd", emit_sha1_second_update,
      NEEDS_SHA },
    { "01011110 001 01000 001010 nnnnn ddddd", emit_sha256_first_update,
      NEEDS_SHA },
    { }
};
