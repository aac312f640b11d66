/*
 * Vector shifts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

/* The highest bit that is set gives the size, and those below it the count. */
static int shift_size(void)
{
    int size = refuse_if(!bits(19, 4)) ? MO_8 : 31 - clz32(bits(19, 4));

    refuse_if(IS_SCALAR ? size != MO_64 : size == MO_64 && !bit(30));
    return size;
}

static int narrow_shift_size(void)
{
    return refuse_if(bit(22)) ? MO_8 : shift_size();
}

static int left_count(void)
{
    return bits(16, 7) & ((8 << shift_size()) - 1);
}

static int right_count(void)
{
    return (8 << shift_size()) - left_count();
}

static Reg shifted(int kind, int size, int count)
{
    Reg value = v_reg(RN), result = v_temp();

    emit_lane_shift(kind, size, result, value, count);
    return result;
}

static Reg shifted_right(int kind, int size, bool rounds)
{
    Reg result = shifted(kind, size, right_count() - rounds), last;

    if (rounds) {
        /* Adding before the shift could overflow. */
        last = computed(PAND, result, v_repeated(size, 1));
        emit_lane_shift(kind, size, result, result, 1);
        vop(lanewise(LANE_ADD, size), result, result, in_reg(last));
        v_release(last);
    }
    return result;
}

static void emit_shift_right(void)
{
    Reg result = shifted_right(IS_UNSIGNED ? LSR : ASR, shift_size(), bit(13));

    if (bit(12)) {
        vop(lanewise(LANE_ADD, shift_size()), result, result, v(RD));
    }
    set_vector(result);
}

static void emit_shift_left(void)
{
    set_vector(shifted(LSL, shift_size(), left_count()));
}

static void emit_shift_and_insert(void)
{
    int size = shift_size(), count = bit(12) ? left_count() : right_count();
    uint64_t kept = count ? MAKE_64BIT_MASK(bit(12) ? 0 : (8 << size) - count,
                                            count) : 0;
    Reg value = shifted(bit(12) ? LSL : LSR, size, count);

    set_vector_by(POR, value,
                  in_reg(computed(PAND, v_reg(RD), v_repeated(size, kept))));
}

static void emit_shift_right_narrow(void)
{
    int size = narrow_shift_size();
    Narrowing how = argument();
    bool is_signed = how == SATURATE_SIGNED ||
                     how == SATURATE_SIGNED_TO_UNSIGNED;

    emit_narrow(shifted_right(is_signed ? ASR : LSR, size + 1, bit(11)), size,
                how);
}

static void emit_shift_left_long(void)
{
    int size = narrow_shift_size();
    Reg value = widened(v(RN), bit(30), size, IS_UNSIGNED);

    if (left_count()) {
        emit_lane_shift(LSL, size + 1, value, value, left_count());
    }
    v_set(RD, value);
}

/* A count is a signed byte. The way that it does not mean gives 0. */
static void emit_shift_by_register(void)
{
    int size = lane_size();
    Operand low_byte = v_repeated(size, UINT8_MAX);
    Reg value = v_reg(RN), counts = v_reg(RM), left, right = v_zero();

    refuse_if(size < MO_32 || (size == MO_64 && !IS_UNSIGNED));
    left = computed(PAND, counts, low_byte);
    vop(lanewise(LANE_SUB, MO_8), right, right, in_reg(left));
    vop(PSLLV | wide(size == MO_64), left, value, in_reg(left));
    vop((IS_UNSIGNED ? PSRLV : PSRAV) | wide(size == MO_64), right, value,
        in_reg(right));
    if (IS_UNSIGNED) {
        vop(POR, left, left, in_reg(right));
    } else {
        Reg signs = v_temp();

        emit_lane_shift(LSL, MO_32, signs, counts, 24);
        vop_imm(BLENDVPS, left, left, in_reg(right), signs << 4);
    }
    set_vector(left);
}

const Pattern vector_shift_patterns[] = {
    { "0qu s11110 iiiiiii 00ra01 nnnnn ddddd", emit_shift_right },
    { "0q0 s11110 iiiiiii 010101 nnnnn ddddd", emit_shift_left },
    { "0q1 s11110 iiiiiii 010l01 nnnnn ddddd", emit_shift_and_insert },
    { "0qu 011110 iiiiiii 101001 nnnnn ddddd", emit_shift_left_long },
    { "0q0 011110 iiiiiii 1000r1 nnnnn ddddd", emit_shift_right_narrow, 0,
      TRUNCATE },
    { "0q1 011110 iiiiiii 1000r1 nnnnn ddddd", emit_shift_right_narrow, 0,
      SATURATE_SIGNED_TO_UNSIGNED },
    { "0q0 011110 iiiiiii 1001r1 nnnnn ddddd", emit_shift_right_narrow, 0,
      SATURATE_SIGNED },
    { "0q1 011110 iiiiiii 1001r1 nnnnn ddddd", emit_shift_right_narrow, 0,
      SATURATE_UNSIGNED },
    { "0qu s1110 ss1 mmmmm 010001 nnnnn ddddd", emit_shift_by_register },
    { }
};
