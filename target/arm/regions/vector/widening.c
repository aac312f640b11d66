/*
 * Integer vector instructions whose lanes change their size
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

/* In place of a Lanewise: the result is not accumulated. */
#define REPLACE LANEWISE_COUNT

static Reg widened_half(Operand from)
{
    return widened(from, bit(30), narrow_lane_size(), IS_UNSIGNED);
}

static void set_or_accumulate(Reg value)
{
    if (argument() != REPLACE) {
        vop(lanewise(argument(), narrow_lane_size() + 1), value, v_reg(RD),
            in_reg(value));
    }
    v_set(RD, value);
}

static void emit_add_long(void)
{
    Reg a = bit(12) ? v_reg(RN) : widened_half(v(RN)), b = widened_half(v(RM));

    vop(lanewise(bit(13) ? LANE_SUB : LANE_ADD, narrow_lane_size() + 1), b, a,
        in_reg(b));
    v_set(RD, b);
}

static void emit_multiply_long(void)
{
    int size = narrow_lane_size();
    Reg a = widened_half(v(RN)), b = widened_half(second_operand(size));

    vop(size < MO_32 ? lanewise(LANE_MUL, size + 1) :
        IS_UNSIGNED ? PMULUDQ : PMULDQ, a, a, in_reg(b));
    set_or_accumulate(a);
}

static void emit_absolute_difference_long(void)
{
    int size = narrow_lane_size() + 1;
    Reg a = widened_half(v(RN)), b = widened_half(v(RM));

    vop(lanewise(LANE_SUB, size), a, a, in_reg(b));
    vop(lanewise(LANE_ABS, size), a, 0, in_reg(a));
    set_or_accumulate(a);
}

static void emit_shift_by_width(void)
{
    int size = narrow_lane_size();
    Reg value = widened_half(v(RN));

    emit_lane_shift(LSL, size + 1, value, value, 8 << size);
    v_set(RD, value);
}

static void emit_add_high_narrow(void)
{
    int size = narrow_lane_size();
    Reg sum = computed(lanewise(bit(13) ? LANE_SUB : LANE_ADD, size + 1),
                       v_reg(RN), v(RM));

    if (IS_UNSIGNED) {
        vop(lanewise(LANE_ADD, size + 1), sum, sum,
            v_repeated(size + 1, sign_bit(size)));
    }
    emit_lane_shift(LSR, size + 1, sum, sum, 8 << size);
    emit_narrow(sum, size, TRUNCATE);
}

static void emit_extract_narrow(void)
{
    emit_narrow(v_reg(RN), narrow_lane_size(), argument());
}

/* Each byte of a pair in turn, extended to 16 bits. */
static void emit_split_bytes(Reg even, Reg odd, Operand from)
{
    int right = IS_UNSIGNED ? LSR : ASR;

    v_move(odd, from);
    emit_lane_shift(LSL, MO_16, even, odd, 8);
    emit_lane_shift(right, MO_16, even, even, 8);
    emit_lane_shift(right, MO_16, odd, odd, 8);
}

static void emit_dot_product(void)
{
    Reg a = v_temp(), a_odd = v_temp(), b = v_temp(), b_odd = v_temp();
    Opcode add = lanewise(LANE_ADD, MO_32);

    emit_split_bytes(a, a_odd, v(RN));
    emit_split_bytes(b, b_odd, second_operand(MO_32));
    vop(PMADDWD, a, a, in_reg(b));
    vop(PMADDWD, a_odd, a_odd, in_reg(b_odd));
    vop(add, a, a, in_reg(a_odd));
    set_vector_by(add, a, v(RD));
}

const Pattern vector_widening_patterns[] = {
    { "0qu 01110 ss1 mmmmm 00sw00 nnnnn ddddd", emit_add_long },
    { "0qr 01110 ss1 mmmmm 01s000 nnnnn ddddd", emit_add_high_narrow },
    { "0qu 01110 ss1 mmmmm 010100 nnnnn ddddd", emit_absolute_difference_long,
      0, LANE_ADD },
    { "0qu 01110 ss1 mmmmm 011100 nnnnn ddddd", emit_absolute_difference_long,
      0, REPLACE },
    { "0qu 01110 ss1 mmmmm 100000 nnnnn ddddd", emit_multiply_long, 0,
      LANE_ADD },
    { "0qu 01111 ssi immmm 0010i0 nnnnn ddddd", emit_multiply_long, 0,
      LANE_ADD },
    { "0qu 01110 ss1 mmmmm 101000 nnnnn ddddd", emit_multiply_long, 0,
      LANE_SUB },
    { "0qu 01111 ssi immmm 0110i0 nnnnn ddddd", emit_multiply_long, 0,
      LANE_SUB },
    { "0qu 01110 ss1 mmmmm 110000 nnnnn ddddd", emit_multiply_long, 0,
      REPLACE },
    { "0qu 01111 ssi immmm 1010i0 nnnnn ddddd", emit_multiply_long, 0,
      REPLACE },
    { "0qu 01110 100 mmmmm 100101 nnnnn ddddd", emit_dot_product, NEEDS_DOT },
    { "0qu 01111 10i mmmmm 1110i0 nnnnn ddddd", emit_dot_product, NEEDS_DOT },

    { "0q1 01110 ss1 00001 001110 nnnnn ddddd", emit_shift_by_width },
    { "0q0 01110 ss1 00001 001010 nnnnn ddddd", emit_extract_narrow, 0,
      TRUNCATE },
    { "0q1 01110 ss1 00001 001010 nnnnn ddddd", emit_extract_narrow, 0,
      SATURATE_SIGNED_TO_UNSIGNED },
    { "0q0 01110 ss1 00001 010010 nnnnn ddddd", emit_extract_narrow, 0,
      SATURATE_SIGNED },
    { "0q1 01110 ss1 00001 010010 nnnnn ddddd", emit_extract_narrow, 0,
      SATURATE_UNSIGNED },
    { }
};
