/*
 * Conversions between floating-point numbers and integers, and rounding
 *
 * TCG replays those whose result is at the edge of its range.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/float.h"

/* The immediates of ROUNDPS. */
enum {
    TO_NEAREST, DOWNWARD, UPWARD, TOWARD_ZERO, BY_MODE,
    WITHOUT_INEXACT = 8,
    TIES_AWAY = 16,             /* which it lacks */
};

/* The high 32 bits of 2 ** @exponent. */
static uint32_t top_of_power(int exponent)
{
    return IS_DOUBLE ? (1023 + exponent) << 20 : (127 + exponent) << 23;
}

static Operand power_of_two(int exponent)
{
    return v_repeated(FLOAT_SIZE,
                      (uint64_t)top_of_power(exponent) << 32 * IS_DOUBLE);
}

static void emit_round(Reg result, Reg value, int how)
{
    vop_imm(ROUNDPS + IS_DOUBLE + 2 * IS_SCALAR, result, IS_SCALAR ? value : 0,
            in_reg(value), how);
}

/* Every step is exact. */
static Reg rounded_with_ties_away(Reg value)
{
    Operand sign = v_repeated(FLOAT_SIZE, sign_bit(FLOAT_SIZE));
    Reg signs = computed(PAND, value, sign);
    Reg rest = computed(PXOR, value, in_reg(signs));
    Reg whole = v_temp(), finite = v_temp();

    emit_round(whole, rest, TOWARD_ZERO | WITHOUT_INEXACT);
    /* As integers, so that an infinity or a NaN raises no flag. */
    v_move(finite, power_of_two(64));
    vop(lanewise(LANE_GREATER, FLOAT_SIZE), finite, finite, in_reg(rest));
    vop(PAND, rest, rest, in_reg(finite));
    vop(PAND, finite, finite, in_reg(whole));
    vop(SUBP | scalar_prefix(), rest, rest, in_reg(finite));
    vop_imm(CMPP | scalar_prefix(), rest, rest, power_of_two(-1), IF_AT_LEAST);
    vop(PAND, rest, rest, power_of_two(0));
    vop(ADDP | scalar_prefix(), whole, whole, in_reg(rest));
    vop(POR, signs, signs, in_reg(whole));
    v_release(rest);
    return signs;
}

static void emit_round_ties_away(void)
{
    set_float(rounded_with_ties_away(float_operand(v(RN))));
}

static void emit_round_to_integral(void)
{
    Reg value = float_operand(v(RN)), result = v_temp();

    emit_round(result, value, argument());
    set_float(result);
}

static bool makes_unsigned(void)
{
    return bit(30) ? IS_UNSIGNED : bit(16);
}

static bool makes_wide(void)
{
    return bit(30) ? IS_DOUBLE : bit(31);
}

/* RAX has the top of the number, and the argument is its register. */
static void emit_saturate(const Detour *detour)
{
    int magnitude_bits = (32 << makes_wide()) - !makes_unsigned();
    uint64_t most = MAKE_64BIT_MASK(0, magnitude_bits);

    emit_with_constant(ARITH_AND, false, in_reg(RAX), INT32_MAX);
    emit_with_constant(ARITH_CMP, false, in_reg(RAX),
                       top_of_power(magnitude_bits));
    emit_replay_if(CC_BE);
    /* This raises the invalid flag. */
    vop(CVT_TO_INT | scalar_prefix(), RAX, 0, v_constant(-1, -1));
    vop(UCOMIS | packed_prefix(), detour->argument, 0, v_constant(0, 0));
    asm_constant(RAX, most);
    asm_constant(RCX, makes_unsigned() ? 0 : most + 1);
    asm_op(OP_CMOV | CC_B | OP_W, RAX, in_reg(RCX));
    asm_op(OP_CMOV | CC_P | OP_W, RAX, ENV(host.zero));
    emit_come_back(detour);
}

/* Leaves the integer in RAX. */
static void emit_to_integer(int how)
{
    uint32_t limit = top_of_power(makes_wide() ? 63 : 31 + makes_unsigned());
    Reg value = float_operand(v(RN));
    Detour *large;

    clobber_flags();
    vop_imm(PEXTRD, value, 0, in_reg(RAX), IS_DOUBLE);
    if (!makes_unsigned()) {
        emit_with_constant(ARITH_AND, false, in_reg(RAX), INT32_MAX);
    }
    /* What is just below the limit may round up to it. */
    emit_with_constant(ARITH_CMP, false, in_reg(RAX), limit - 1);
    large = add_detour(CC_AE, emit_saturate, value);
    if (how == TIES_AWAY) {
        /* This is for the inexact flag. */
        vop(CVT_TO_INT | scalar_prefix() | OP_W, RAX, 0, in_reg(value));
        value = rounded_with_ties_away(value);
    } else if (how != TOWARD_ZERO) {
        Reg rounded = v_temp();

        emit_round(rounded, value, how);
        value = rounded;
    }
    vop(CVT_TO_INT | scalar_prefix() | wide(makes_wide() || makes_unsigned()),
        RAX, 0, in_reg(value));
    large->back = asm_here();
}

static void emit_to_general(void)
{
    emit_to_integer(argument());
    x_set(reg_or_zero(0), RAX);
}

static void emit_to_integer_in_vector(void)
{
    emit_to_integer(TOWARD_ZERO);
    v_set(RD, computed(MOVD_IN | wide(IS_DOUBLE), 0, in_reg(RAX)));
}

static void emit_lanes_to_integers(void)
{
    Reg value = float_operand(v(RN));
    Reg large = computed(PAND, value, v_repeated(MO_32, INT32_MAX));

    clobber_flags();
    vop(lanewise(LANE_GREATER, MO_32), large, large,
        v_repeated(MO_32, top_of_power(31) - 1));
    vop(PTEST, large, 0, in_reg(large));
    emit_replay_if(CC_NE);
    set_float(computed(CVTTPS2DQ, 0, in_reg(value)));
}

/* The lowest bit is kept, for the rounding. */
static void emit_from_large_unsigned(const Detour *detour)
{
    Reg result = detour->argument;

    emit_move(false, RCX, in_reg(RAX));
    emit_shift(LSR, true, RAX, in_reg(RAX), 1);
    emit_with_constant(ARITH_AND, false, in_reg(RCX), 1);
    asm_op(OP_OR | OP_W, RAX, in_reg(RCX));
    vop(CVT_FROM_INT | scalar_prefix() | OP_W, result, result, in_reg(RAX));
    vop(ADDP | scalar_prefix(), result, result, in_reg(result));
    emit_come_back(detour);
}

static Reg from_integer(Operand value, bool is_unsigned, bool is_wide)
{
    Reg result = v_zero();
    Detour *large = NULL;

    if (is_unsigned) {
        if (is_wide) {
            clobber_flags();
        }
        emit_move(is_wide, RAX, value);
        value = in_reg(RAX);
    }
    if (is_unsigned && is_wide) {
        asm_op(OP_TEST | OP_W, RAX, value);
        large = add_detour(CC_S, emit_from_large_unsigned, result);
    }
    vop(CVT_FROM_INT | scalar_prefix() | wide(is_wide || is_unsigned), result,
        result, value);
    if (large) {
        large->back = asm_here();
    }
    return result;
}

static void emit_from_general(void)
{
    v_set(RD, from_integer(x(reg_or_zero(5)), bit(16), bit(31)));
}

static void emit_from_fixed_point(void)
{
    Reg result = from_integer(x(reg_or_zero(5)), bit(16), bit(31));

    refuse_if(!bit(31) && !bit(15));
    vop(MULP | scalar_prefix(), result, result,
        power_of_two((int)bits(10, 6) - 64));
    v_set(RD, result);
}

static Reg from_integer_lane(int index)
{
    vop_imm(PEXTRD | wide(IS_DOUBLE), v_reg(RN), 0, in_reg(RCX), index);
    return from_integer(in_reg(RCX), IS_UNSIGNED, IS_DOUBLE);
}

static void emit_from_integer_in_vector(void)
{
    v_set(RD, from_integer_lane(0));
}

static void emit_doubles_from_integers(void)
{
    Reg first = from_integer_lane(0);

    set_vector_by(PUNPCKLQDQ, first, in_reg(from_integer_lane(1)));
}

static void emit_singles_from_integers(void)
{
    set_float(computed(CVTDQ2PS, 0, in_reg(lanes_in_use(v(RN)))));
}

/* The argument is the size of the source, in these two. */
static void emit_widen(void)
{
    int size = argument();
    Reg value = v_reg(RN);

    if (size == MO_32) {
        emit_refuse_denormals(in_reg(value), size);
    }
    if (IS_SCALAR) {
        value = computed(PAND, value,
                         v_constant(MAKE_64BIT_MASK(0, 8 << size), 0));
    } else if (bit(30)) {
        value = computed(PUNPCKHQDQ, value, in_reg(value));
    }
    v_set(RD, computed(size == MO_32 ? CVT_SIZE : CVTPH2PS, 0, in_reg(value)));
}

static void emit_narrow_float(void)
{
    int size = argument() - 1;
    Reg value = v_reg(RN), result = v_temp(), least = v_temp();

    emit_refuse_denormals(in_reg(value), size + 1);
    if (IS_SCALAR) {
        vop(PAND, result, value, v_constant(MAKE_64BIT_MASK(0, 16 << size), 0));
        value = result;
    }
    if (size == MO_32) {
        vop(CVT_SIZE | OP_66, result, 0, in_reg(value));
        emit_refuse_denormals(in_reg(result), size);
    } else {
        vop_imm(CVTPS2PH, value, 0, in_reg(result), BY_MODE);
    }
    /* Arm finds underflow before it rounds. */
    clobber_flags();
    vop(PAND, least, result, v_repeated(size, sign_bit(size) - 1));
    vop(lanewise(LANE_EQUAL, size), least, least,
        v_repeated(size, smallest_normal(size)));
    vop(PTEST, least, 0, in_reg(least));
    emit_replay_if(CC_NE);
    if (IS_SCALAR) {
        v_set(RD, result);
    } else {
        set_half(result);
    }
}

#define ROUND(bits, how) FLOAT(bits, emit_round_to_integral, how)

const Pattern conversion_patterns[] = {
    FLOAT("x00 11110 0s1 0000u 000000 nnnnn ddddd", emit_to_general,
          TO_NEAREST),
    FLOAT("x00 11110 0s1 0100u 000000 nnnnn ddddd", emit_to_general, UPWARD),
    FLOAT("x00 11110 0s1 1000u 000000 nnnnn ddddd", emit_to_general, DOWNWARD),
    FLOAT("x00 11110 0s1 1100u 000000 nnnnn ddddd", emit_to_general,
          TOWARD_ZERO),
    FLOAT("x00 11110 0s1 0010u 000000 nnnnn ddddd", emit_to_general, TIES_AWAY),
    FLOAT("01u 11110 1s1 00001 101110 nnnnn ddddd", emit_to_integer_in_vector,
          0),
    FLOAT("0q0 01110 101 00001 101110 nnnnn ddddd", emit_lanes_to_integers, 0),

    FLOAT("x00 11110 0s1 0001u 000000 nnnnn ddddd", emit_from_general, 0),
    FLOAT("x00 11110 0s0 0001u ffffff nnnnn ddddd", emit_from_fixed_point, 0),
    FLOAT("01u 11110 0s1 00001 110110 nnnnn ddddd", emit_from_integer_in_vector,
          0),
    FLOAT("01u 01110 011 00001 110110 nnnnn ddddd", emit_doubles_from_integers,
          0),
    FLOAT("0q0 01110 001 00001 110110 nnnnn ddddd", emit_singles_from_integers,
          0),

    FLOAT("000 11110 001 00010 110000 nnnnn ddddd", emit_widen, MO_32),
    FLOAT("000 11110 111 00010 010000 nnnnn ddddd", emit_widen, MO_16),
    FLOAT("0q0 01110 011 00001 011110 nnnnn ddddd", emit_widen, MO_32),
    FLOAT("0q0 01110 001 00001 011110 nnnnn ddddd", emit_widen, MO_16),
    FLOAT("000 11110 011 00010 010000 nnnnn ddddd", emit_narrow_float, MO_64),
    FLOAT("000 11110 001 00011 110000 nnnnn ddddd", emit_narrow_float, MO_32),
    FLOAT("0q0 01110 011 00001 011010 nnnnn ddddd", emit_narrow_float, MO_64),
    FLOAT("0q0 01110 001 00001 011010 nnnnn ddddd", emit_narrow_float, MO_32),

    ROUND("000 11110 0s1 00100 010000 nnnnn ddddd",
          TO_NEAREST | WITHOUT_INEXACT),
    ROUND("000 11110 0s1 00100 110000 nnnnn ddddd", UPWARD | WITHOUT_INEXACT),
    ROUND("000 11110 0s1 00101 010000 nnnnn ddddd", DOWNWARD | WITHOUT_INEXACT),
    ROUND("000 11110 0s1 00101 110000 nnnnn ddddd",
          TOWARD_ZERO | WITHOUT_INEXACT),
    FLOAT("000 11110 0s1 00110 010000 nnnnn ddddd", emit_round_ties_away, 0),
    ROUND("000 11110 0s1 00111 010000 nnnnn ddddd", BY_MODE),
    ROUND("000 11110 0s1 00111 110000 nnnnn ddddd", BY_MODE | WITHOUT_INEXACT),
    ROUND("0q0 01110 0s1 00001 100010 nnnnn ddddd",
          TO_NEAREST | WITHOUT_INEXACT),
    ROUND("0q0 01110 1s1 00001 100010 nnnnn ddddd", UPWARD | WITHOUT_INEXACT),
    ROUND("0q0 01110 0s1 00001 100110 nnnnn ddddd", DOWNWARD | WITHOUT_INEXACT),
    ROUND("0q0 01110 1s1 00001 100110 nnnnn ddddd",
          TOWARD_ZERO | WITHOUT_INEXACT),
    ROUND("0q1 01110 0s1 00001 100110 nnnnn ddddd", BY_MODE),
    ROUND("0q1 01110 1s1 00001 100110 nnnnn ddddd", BY_MODE | WITHOUT_INEXACT),
    { }
};
