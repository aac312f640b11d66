/*
 * Integer vector instructions whose lanes keep their size
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

/* The pattern's operation, in its unsigned form if it has one. */
static Opcode chosen(int size)
{
    return lanewise(argument() + (argument() >= LANE_MAX && IS_UNSIGNED), size);
}

static void emit_lanewise(void)
{
    set_vector_by(chosen(lane_size()), v_reg(RN), v(RM));
}

static void emit_saturating(void)
{
    int size = lane_size();
    Reg a = v_reg(RN), result = computed(chosen(size), a, v(RM));
    Reg wrapped = computed(lanewise(bit(13) ? LANE_SUB : LANE_ADD, size), a,
                           v(RM));

    emit_note_saturation(wrapped, result, IS_FULL);
    set_vector(result);
}

static Reg product(int size)
{
    Operand b = second_operand(size);
    Reg a = v_reg(RN), even, odd;

    if (size != MO_8) {
        return computed(lanewise(LANE_MUL, size), a, b);
    }
    even = computed(lanewise(LANE_MUL, MO_16), a, b);
    odd = computed(PAND, a, v_repeated(MO_16, 0xff00));
    vop(PAND, even, even, v_repeated(MO_16, 0x00ff));
    a = v_temp();
    v_move(a, b);
    emit_lane_shift(LSR, MO_16, a, a, 8);
    vop(lanewise(LANE_MUL, MO_16), odd, odd, in_reg(a));
    vop(POR, even, even, in_reg(odd));
    return even;
}

static void emit_multiply(void)
{
    set_vector(product(narrow_lane_size()));
}

static void emit_multiply_accumulate(void)
{
    Reg result = product(narrow_lane_size());

    vop(chosen(narrow_lane_size()), result, v_reg(RD), in_reg(result));
    set_vector(result);
}

static Reg doubled_high_words(Reg a, Operand b, bool rounds)
{
    Reg high = computed(rounds ? PMULHRSW : PMULHW, a, b), low;

    if (!rounds) {
        low = computed(lanewise(LANE_MUL, MO_16), a, b);
        emit_lane_shift(LSR, MO_16, low, low, 15);
        emit_lane_shift(LSL, MO_16, high, high, 1);
        vop(POR, high, high, in_reg(low));
    }
    return high;
}

static Reg doubled_high_doublewords(Reg a, Operand b, bool rounds)
{
    const int odd_lanes = 0xf5;
    Reg even = computed(PMULDQ, a, b), odd = v_temp(), b_odd = v_temp();

    vop_imm(PSHUFD, odd, 0, in_reg(a), odd_lanes);
    vop_imm(PSHUFD, b_odd, 0, b, odd_lanes);
    vop(PMULDQ, odd, odd, in_reg(b_odd));
    if (rounds) {
        vop(lanewise(LANE_ADD, MO_64), even, even, v_repeated(MO_64, BIT(30)));
        vop(lanewise(LANE_ADD, MO_64), odd, odd, v_repeated(MO_64, BIT(30)));
    }
    emit_lane_shift(LSR, MO_64, even, even, 31);
    emit_lane_shift(LSL, MO_64, odd, odd, 1);
    vop_imm(PBLENDD, even, even, in_reg(odd), 0xa);
    v_release(odd);
    return even;
}

/* The most negative result comes only from an overflow. */
static void emit_doubling_multiply(void)
{
    int size = narrow_lane_size();
    Operand b = second_operand(size);
    Reg wrapped = (size == MO_16 ? doubled_high_words
                                 : doubled_high_doublewords)(v_reg(RN), b,
                                                             bit(argument()));
    Reg result = computed(lanewise(LANE_EQUAL, size), wrapped,
                          v_repeated(size, sign_bit(size)));

    refuse_if(size == MO_8);
    vop(PXOR, result, result, in_reg(wrapped));
    emit_note_saturation(wrapped, result, IS_FULL);
    set_vector(result);
}

static void emit_halving_add(void)
{
    int size = narrow_lane_size();
    bool rounds = bit(12);
    Reg a = v_reg(RN), half;

    if (rounds && IS_UNSIGNED && size < MO_32) {
        set_vector_by(lanewise(LANE_AVERAGE, size), a, v(RM));
        return;
    }
    half = computed(PXOR, a, v(RM));
    emit_lane_shift(IS_UNSIGNED ? LSR : ASR, size, half, half, 1);
    set_vector_by(lanewise(rounds ? LANE_SUB : LANE_ADD, size),
                  computed(rounds ? POR : PAND, a, v(RM)), in_reg(half));
}

static void emit_absolute_difference(void)
{
    int size = narrow_lane_size();
    Reg a = v_reg(RN);
    Reg result = computed(lanewise(LANE_MAX + IS_UNSIGNED, size), a, v(RM));
    Reg least = computed(lanewise(LANE_MIN + IS_UNSIGNED, size), a, v(RM));

    vop(lanewise(LANE_SUB, size), result, result, in_reg(least));
    if (bit(11)) {
        vop(lanewise(LANE_ADD, size), result, result, v(RD));
    }
    set_vector(result);
}

static void set_to_inverse(Reg value)
{
    set_vector_by(PXOR, value, v_constant(-1, -1));
}

static void emit_greater(Reg a, Reg b, bool or_equal)
{
    Opcode greater = lanewise(LANE_GREATER, lane_size());

    if (or_equal) {
        set_to_inverse(computed(greater, b, in_reg(a)));
    } else {
        set_vector_by(greater, a, in_reg(b));
    }
}

static void emit_compare(void)
{
    int size = lane_size();
    Reg a = v_reg(RN), b = v_reg(RM);

    if (IS_UNSIGNED && bit(11) && size != MO_64) {
        set_vector_by(lanewise(LANE_EQUAL, size), a,
                      in_reg(computed(lanewise(LANE_MAX + 1, size), a,
                                      in_reg(b))));
        return;
    }
    if (IS_UNSIGNED) {
        Operand sign = v_repeated(size, sign_bit(size));

        a = computed(PXOR, a, sign);
        b = computed(PXOR, b, sign);
    }
    emit_greater(a, b, bit(11));
}

static void emit_test(void)
{
    Reg common = computed(PAND, v_reg(RN), v(RM));

    set_to_inverse(computed(lanewise(LANE_EQUAL, lane_size()), v_zero(),
                            in_reg(common)));
}

static void emit_above_zero(void)
{
    emit_greater(v_reg(RN), v_zero(), IS_UNSIGNED);
}

static void emit_below_zero(void)
{
    emit_greater(v_zero(), v_reg(RN), IS_UNSIGNED);
}

static void emit_zero_with(void)
{
    set_vector_by(chosen(lane_size()), v_zero(), v(RN));
}

static void emit_absolute(void)
{
    set_vector_by(lanewise(LANE_ABS, lane_size()), 0, v(RN));
}

static void emit_count_bits(void)
{
    Reg value = v_reg(RN), low = computed(PAND, value, v_repeated(MO_8, 15));
    Reg counts = v_temp(), high = v_temp();

    v_move(counts, v_constant(0x0302020102010100, 0x0403030203020201));
    emit_lane_shift(LSR, MO_8, high, value, 4);
    vop(PSHUFB, low, counts, in_reg(low));
    vop(PSHUFB, high, counts, in_reg(high));
    set_vector_by(lanewise(LANE_ADD, MO_8), low, in_reg(high));
}

static void emit_pairwise(void)
{
    Reg even, odd;

    emit_unzip(lane_size(), &even, &odd);
    set_vector_by(chosen(lane_size()), even, in_reg(odd));
}

static void emit_fold(Reg value, Opcode op, int size)
{
    Reg result = v_temp(), shifted = v_temp();

    for (int length = 4 << bit(30); length >= 1 << size; length /= 2) {
        emit_byte_shift(LSR, shifted, value, length);
        vop(op, result, value, in_reg(shifted));
        value = result;
    }
    v_set_low(RD, value, size);
}

static int across_size(void)
{
    refuse_if(bits(22, 2) == MO_32 && !bit(30));
    return narrow_lane_size();
}

static void emit_across(void)
{
    emit_fold(v_reg(RN), chosen(across_size()), across_size());
}

static void emit_add_halves(void)
{
    emit_fold(v_reg(RN), lanewise(LANE_ADD, MO_64), MO_64);
}

static Reg sums_of_pairs(int size)
{
    Reg value = v_reg(RN), even = v_temp(), odd = v_temp();
    int right = IS_UNSIGNED ? LSR : ASR;

    emit_lane_shift(LSL, size + 1, even, value, 8 << size);
    emit_lane_shift(right, size + 1, even, even, 8 << size);
    emit_lane_shift(right, size + 1, odd, value, 8 << size);
    vop(lanewise(LANE_ADD, size + 1), even, even, in_reg(odd));
    return even;
}

static void emit_add_long_across(void)
{
    int size = across_size();

    emit_fold(sums_of_pairs(size), lanewise(LANE_ADD, size + 1), size + 1);
}

static void emit_add_long_pairwise(void)
{
    int size = narrow_lane_size();
    Reg sums = sums_of_pairs(size);

    if (bit(14)) {
        vop(lanewise(LANE_ADD, size + 1), sums, sums, v(RD));
    }
    set_vector(sums);
}

const Pattern vector_integer_patterns[] = {
    { "0q0 s1110 ss1 mmmmm 100001 nnnnn ddddd", emit_lanewise, 0, LANE_ADD },
    { "0q1 s1110 ss1 mmmmm 100001 nnnnn ddddd", emit_lanewise, 0, LANE_SUB },
    { "0q1 s1110 ss1 mmmmm 100011 nnnnn ddddd", emit_lanewise, 0, LANE_EQUAL },
    { "0qu 01110 ss1 mmmmm 011001 nnnnn ddddd", emit_lanewise, 0, LANE_MAX },
    { "0qu 01110 ss1 mmmmm 011011 nnnnn ddddd", emit_lanewise, 0, LANE_MIN },
    { "0qu 01110 ss1 mmmmm 000011 nnnnn ddddd", emit_saturating, 0,
      LANE_SATURATING_ADD },
    { "0qu 01110 ss1 mmmmm 001011 nnnnn ddddd", emit_saturating, 0,
      LANE_SATURATING_SUB },
    { "0qu 01110 ss1 mmmmm 000r01 nnnnn ddddd", emit_halving_add },
    { "0qu 01110 ss1 mmmmm 0111a1 nnnnn ddddd", emit_absolute_difference },
    { "0qu s1110 ss1 mmmmm 0011e1 nnnnn ddddd", emit_compare },
    { "0q0 s1110 ss1 mmmmm 100011 nnnnn ddddd", emit_test },

    { "0q0 01110 ss1 mmmmm 100111 nnnnn ddddd", emit_multiply },
    { "0q0 01111 ssi immmm 1000i0 nnnnn ddddd", emit_multiply },
    { "0q0 01110 ss1 mmmmm 100101 nnnnn ddddd", emit_multiply_accumulate, 0,
      LANE_ADD },
    { "0q1 01111 ssi immmm 0000i0 nnnnn ddddd", emit_multiply_accumulate, 0,
      LANE_ADD },
    { "0q1 01110 ss1 mmmmm 100101 nnnnn ddddd", emit_multiply_accumulate, 0,
      LANE_SUB },
    { "0q1 01111 ssi immmm 0100i0 nnnnn ddddd", emit_multiply_accumulate, 0,
      LANE_SUB },
    /* The argument is the bit that rounds. */
    { "0qr 01110 ss1 mmmmm 101101 nnnnn ddddd", emit_doubling_multiply, 0, 29 },
    { "0q0 01111 ssi immmm 110ri0 nnnnn ddddd", emit_doubling_multiply, 0, 12 },

    { "0qe s1110 ss1 00000 100010 nnnnn ddddd", emit_above_zero },
    { "0q1 s1110 ss1 00000 100110 nnnnn ddddd", emit_below_zero },
    { "0q0 s1110 ss1 00000 101010 nnnnn ddddd", emit_below_zero },
    { "0q0 s1110 ss1 00000 100110 nnnnn ddddd", emit_zero_with, 0, LANE_EQUAL },
    { "0q1 s1110 ss1 00000 101110 nnnnn ddddd", emit_zero_with, 0, LANE_SUB },
    { "0q0 01110 ss1 00000 101110 nnnnn ddddd", emit_absolute },
    { "0q0 01110 001 00000 010110 nnnnn ddddd", emit_count_bits },

    { "0q0 01110 ss1 mmmmm 101111 nnnnn ddddd", emit_pairwise, 0, LANE_ADD },
    { "0qu 01110 ss1 mmmmm 101001 nnnnn ddddd", emit_pairwise, 0, LANE_MAX },
    { "0qu 01110 ss1 mmmmm 101011 nnnnn ddddd", emit_pairwise, 0, LANE_MIN },
    { "0qu 01110 ss1 00000 0a1010 nnnnn ddddd", emit_add_long_pairwise },
    { "0q0 01110 ss1 10001 101110 nnnnn ddddd", emit_across, 0, LANE_ADD },
    { "0qu 01110 ss1 10000 101010 nnnnn ddddd", emit_across, 0, LANE_MAX },
    { "0qu 01110 ss1 10001 101010 nnnnn ddddd", emit_across, 0, LANE_MIN },
    { "0qu 01110 ss1 10000 001110 nnnnn ddddd", emit_add_long_across },
    { "010 11110 111 10001 101110 nnnnn ddddd", emit_add_halves },
    { }
};
