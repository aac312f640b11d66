/*
 * Floating-point arithmetic and comparisons
 *
 * The host computes, and a detour corrects the results that it does not share
 * with Arm.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/exact-float.h"
#include "target/arm/regions/vector/float.h"

static int lane_count(void)
{
    return IS_SCALAR ? 1 : (2 << bit(30)) >> IS_DOUBLE;
}

static Opcode shaped(Opcode op)
{
    return op | (IS_SCALAR ? scalar_prefix() : packed_prefix());
}

void emit_refuse_denormals(Operand value, int size)
{
    bool has_one_lane = IS_SCALAR && !bit(30);
    Reg is_normal;

    if (!emitter.flushes) {
        return;
    }
    emit_save_flags();
    clobber_flags();
    is_normal = v_temp();
    /* This takes zero to the top of the signed range, and 1 to its bottom. */
    v_move(is_normal, v_repeated(size, sign_bit(size) - 1));
    vop(PAND, is_normal, is_normal, value);
    vop(lanewise(LANE_ADD, size), is_normal, is_normal,
        v_repeated(size, sign_bit(size) - 1));
    vop(lanewise(LANE_GREATER, size), is_normal, is_normal,
        v_repeated(size, sign_bit(size) + smallest_normal(size) - 2));
    vop(PTEST, is_normal, 0, has_one_lane ? v_constant(1, 0)
                                          : v_constant(-1, -1));
    emit_replay_if(CC_AE);
    v_release(is_normal);
}

Reg lanes_in_use(Operand from)
{
    if (!IS_SCALAR && !bit(30)) {
        refuse_if(IS_DOUBLE);
        return computed(MOVDDUP, 0, from);
    }
    return from.is_register ? from.base : computed(MOVDQU, 0, from);
}

Reg float_operand(Operand from)
{
    emit_refuse_denormals(from, FLOAT_SIZE);
    return lanes_in_use(from);
}

void set_float(Reg value)
{
    v_set_low(RD, value, IS_SCALAR ? FLOAT_SIZE : MO_64 + bit(30));
}

static Operand signs(void)
{
    return v_repeated(FLOAT_SIZE, sign_bit(FLOAT_SIZE));
}

static Operand magnitudes(void)
{
    return v_repeated(FLOAT_SIZE, ~sign_bit(FLOAT_SIZE));
}

static void emit_exact_detour(const Detour *detour)
{
    asm_constant(RAX, detour->argument);
    asm_op(OP_GROUP5, GROUP5_CALL, LINKS(host_stubs[STUB_EXACT_FLOAT]));
    emit_come_back(detour);
}

/* Computes @exact if @predicate holds in any lane. It may change @mask. */
static Detour *emit_check(Reg a, Operand b, int predicate, Reg mask,
                          ExactFloat exact)
{
    bool keeps_flags = flags_will_be_read();
    uint8_t *is_usual;
    Detour *detour;

    if (!keeps_flags) {
        clobber_flags();
    }
    if (IS_SCALAR && !keeps_flags) {
        vop(UCOMIS | packed_prefix(), a, 0, b);
        return add_detour(predicate == IF_UNORDERED ? CC_P : CC_E,
                          emit_exact_detour, exact.word);
    }
    vop_imm(shaped(CMPP), mask, a, b, predicate);
    if (IS_SCALAR) {
        vop(MOVD_OUT, mask, 0, in_reg(RCX));
    } else {
        vop(MOVMSKP, RCX, 0, in_reg(mask));
    }
    if (!keeps_flags) {
        asm_op(OP_TEST, RCX, in_reg(RCX));
        return add_detour(CC_NE, emit_exact_detour, exact.word);
    }
    is_usual = asm_skip(SHORT_JRCXZ);
    detour = add_detour(CC_ALWAYS, emit_exact_detour, exact.word);
    asm_land(is_usual);
    return detour;
}

/* Of two zeros, the host takes the second. */
static void emit_extreme(bool is_least, Reg scratch, ExactFloat exact)
{
    Opcode op = shaped(is_least ? MINP : MAXP);
    Detour *has_nan = emit_check(exact.a, in_reg(exact.b), IF_UNORDERED,
                                 scratch, exact);

    vop(op, scratch, exact.a, in_reg(exact.b));
    vop(op, exact.result, exact.b, in_reg(exact.a));
    vop(is_least ? POR : PAND, exact.result, exact.result, in_reg(scratch));
    has_nan->back = asm_here();
}

static Reg arithmetic(FloatOperation operation, Reg a, Reg b, Reg c)
{
    static const Opcode opcodes[] = {
        ADDP, SUBP, MULP, DIVP, [FLOAT_SQRT] = SQRTP,
    };
    Reg result = v_temp(), scratch = v_temp();
    ExactFloat exact = {
        { operation, IS_DOUBLE, lane_count(), result, a, b, c }
    };

    if (operation >= FLOAT_MAX && operation <= FLOAT_MIN_NUMBER) {
        emit_extreme((operation - FLOAT_MAX) % 2, scratch, exact);
        return result;
    }
    if (operation >= FLOAT_FUSED) {
        v_move(result, in_reg(c));
        vop((FMADD231P + (operation & 1) * 4 + (operation & 2) + IS_SCALAR) |
            wide(IS_DOUBLE), result, a, in_reg(b));
    } else {
        vop(shaped(opcodes[operation]), result,
            operation == FLOAT_SQRT && !IS_SCALAR ? 0 : a, in_reg(b));
    }
    if (operation <= FLOAT_SUB || operation == FLOAT_SQRT) {
        emit_check(result, in_reg(result), IF_UNORDERED, scratch, exact);
    } else {
        vop(PAND, scratch, result, magnitudes());
        emit_check(scratch, v_repeated(FLOAT_SIZE, smallest_normal(FLOAT_SIZE)),
                   IF_EQUAL_OR_UNORDERED, scratch, exact);
    }
    v_release(scratch);
    emit_refuse_denormals(in_reg(result), FLOAT_SIZE);
    return result;
}

static Reg second_float(void)
{
    Operand value = second_operand(FLOAT_SIZE);

    emit_refuse_denormals(value, FLOAT_SIZE);
    /* An element is in every lane already. */
    return bit(24) && value.is_register ? value.base : lanes_in_use(value);
}

static Reg binary(FloatOperation operation)
{
    Reg a = float_operand(v(RN));

    return arithmetic(operation, a, second_float(), 0);
}

static void emit_binary(void)
{
    set_float(binary(argument()));
}

static void emit_negated_product(void)
{
    Reg product = binary(FLOAT_MUL);

    vop(PXOR, product, product, signs());
    set_float(product);
}

static void emit_absolute_difference(void)
{
    Reg difference = binary(FLOAT_SUB);

    vop(PAND, difference, difference, magnitudes());
    set_float(difference);
}

static void emit_square_root(void)
{
    Reg a = float_operand(v(RN));

    set_float(arithmetic(FLOAT_SQRT, a, a, 0));
}

static void emit_fused(void)
{
    Reg a = float_operand(v(RN)), b = float_operand(v(RM));
    Reg c = float_operand(v(bits(10, 5)));

    set_float(arithmetic(FLOAT_FUSED + (bit(15) != bit(21)) + 2 * bit(21),
                         a, b, c));
}

static void emit_accumulate(void)
{
    Reg a = float_operand(v(RN)), b = second_float(), c = float_operand(v(RD));

    set_float(arithmetic(FLOAT_FUSED + bit(argument()), a, b, c));
}

static void emit_pairwise(void)
{
    Reg even, odd;

    if (!refuse_if(IS_DOUBLE && !bit(30))) {
        emit_refuse_denormals(v(RN), FLOAT_SIZE);
        emit_refuse_denormals(v(RM), FLOAT_SIZE);
        emit_unzip(FLOAT_SIZE, &even, &odd);
        set_float(arithmetic(argument(), even, odd, 0));
    }
}

static void emit_add_pair(void)
{
    Reg first = float_operand(v(RN)), second = v_temp();

    emit_byte_shift(LSR, second, first, 1 << FLOAT_SIZE);
    set_float(arithmetic(FLOAT_ADD, first, second, 0));
}

static void emit_absolute(void)
{
    set_float(computed(PAND, lanes_in_use(v(RN)), magnitudes()));
}

static void emit_negate(void)
{
    set_float(computed(PXOR, lanes_in_use(v(RN)), signs()));
}

static void set_to_comparison(Reg a, Reg b)
{
    Reg result = v_temp();

    vop_imm(shaped(CMPP), result, a, in_reg(b), argument());
    set_float(result);
}

static void emit_compare_lanes(void)
{
    Reg a = float_operand(v(RN)), b = float_operand(v(RM));

    if (bit(11)) {
        a = computed(PAND, a, magnitudes());
        b = computed(PAND, b, magnitudes());
    }
    set_to_comparison(a, b);
}

static void emit_compare_with_zero(void)
{
    set_to_comparison(float_operand(v(RN)), v_zero());
}

static void emit_compare_zero_with(void)
{
    set_to_comparison(v_zero(), float_operand(v(RN)));
}

static void emit_unordered_flags(const Detour *detour)
{
    emit_constant_flags(0x3);
    emit_come_back(detour);
}

static void emit_flags_of(Reg a, Operand b)
{
    Detour *unordered;

    vop((bit(4) ? COMIS : UCOMIS) | packed_prefix(), a, 0, b);
    unordered = add_detour(CC_P, emit_unordered_flags, 0);
    /* This gives 1, 0 or -1, with the flags of a comparison of integers. */
    asm_op(OP_SETCC | CC_A, 0, in_reg(RAX));
    asm_op_imm(OP_ARITH_BYTE, OP_SBB >> 3, in_reg(RAX), 0, 1);
    unordered->back = asm_here();
    flags_were_set(FLAGS_BORROW);
}

static void emit_compare(void)
{
    Reg a = float_operand(v(RN));

    emit_flags_of(a, bit(3) ? v_constant(0, 0) : in_reg(float_operand(v(RM))));
}

static void emit_conditional_compare(void)
{
    Reg a = float_operand(v(RN));
    Operand b = in_reg(float_operand(v(RM)));
    uint8_t *fails = asm_skip(SHORT_JCC | (emit_condition(bits(12, 4)) ^ 1));
    uint8_t *done;

    emit_flags_of(a, b);
    done = asm_skip(SHORT_JMP);
    asm_land(fails);
    emit_constant_flags(bits(0, 4));
    asm_land(done);
}

static void emit_select(void)
{
    int cc = emit_condition(bits(12, 4));
    Reg mask = v_temp();

    asm_constant(RAX, 0);
    asm_op(OP_SETCC | (cc ^ 1), 0, in_reg(RAX));
    asm_op(OP_LEA | OP_W, RAX, at(RAX, -1));
    vop(MOVD_IN | OP_W, mask, 0, in_reg(RAX));
    vop_imm(BLENDVPS, mask, v_reg(RM), v(RN), mask << 4);
    set_float(mask);
}

const Pattern float_patterns[] = {
    /* Conditions that always hold. */
    { "000 11110 0.1 ..... 111..1 ..... .....", NULL },

    FLOAT("000 11110 0s1 mmmmm 000010 nnnnn ddddd", emit_binary, FLOAT_MUL),
    FLOAT("000 11110 0s1 mmmmm 000110 nnnnn ddddd", emit_binary, FLOAT_DIV),
    FLOAT("000 11110 0s1 mmmmm 001010 nnnnn ddddd", emit_binary, FLOAT_ADD),
    FLOAT("000 11110 0s1 mmmmm 001110 nnnnn ddddd", emit_binary, FLOAT_SUB),
    FLOAT("000 11110 0s1 mmmmm 010010 nnnnn ddddd", emit_binary, FLOAT_MAX),
    FLOAT("000 11110 0s1 mmmmm 010110 nnnnn ddddd", emit_binary, FLOAT_MIN),
    FLOAT("000 11110 0s1 mmmmm 011010 nnnnn ddddd", emit_binary,
          FLOAT_MAX_NUMBER),
    FLOAT("000 11110 0s1 mmmmm 011110 nnnnn ddddd", emit_binary,
          FLOAT_MIN_NUMBER),
    FLOAT("000 11110 0s1 mmmmm 100010 nnnnn ddddd", emit_negated_product, 0),
    FLOAT("000 11111 0sn mmmmm naaaaa nnnnn ddddd", emit_fused, 0),
    FLOAT("000 11110 0s1 00001 110000 nnnnn ddddd", emit_square_root, 0),
    { "000 11110 0s1 00000 110000 nnnnn ddddd", emit_absolute },
    { "000 11110 0s1 00001 010000 nnnnn ddddd", emit_negate },
    { "000 11110 0s1 mmmmm cccc11 nnnnn ddddd", emit_select, READS_FLAGS },
    { "000 11110 0s1 mmmmm 001000 nnnnn ez000", emit_compare,
      NEEDS_HOST_FLOAT | SETS_FLAGS },
    { "000 11110 0s1 mmmmm cccc01 nnnnn e....", emit_conditional_compare,
      NEEDS_HOST_FLOAT | READS_FLAGS | SETS_FLAGS },

    /* A scalar in a vector's encoding has Q set. */
    { "00. 1111. ... ..... ...... ..... .....", NULL },
    FLOAT("0q0 01110 0s1 mmmmm 110101 nnnnn ddddd", emit_binary, FLOAT_ADD),
    FLOAT("0q0 01110 1s1 mmmmm 110101 nnnnn ddddd", emit_binary, FLOAT_SUB),
    FLOAT("0q1 01110 0s1 mmmmm 110111 nnnnn ddddd", emit_binary, FLOAT_MUL),
    FLOAT("0q0 s1111 1si mmmmm 1001i0 nnnnn ddddd", emit_binary, FLOAT_MUL),
    FLOAT("0q1 01110 0s1 mmmmm 111111 nnnnn ddddd", emit_binary, FLOAT_DIV),
    FLOAT("0q0 01110 0s1 mmmmm 111101 nnnnn ddddd", emit_binary, FLOAT_MAX),
    FLOAT("0q0 01110 1s1 mmmmm 111101 nnnnn ddddd", emit_binary, FLOAT_MIN),
    FLOAT("0q0 01110 0s1 mmmmm 110001 nnnnn ddddd", emit_binary,
          FLOAT_MAX_NUMBER),
    FLOAT("0q0 01110 1s1 mmmmm 110001 nnnnn ddddd", emit_binary,
          FLOAT_MIN_NUMBER),
    FLOAT("0q1 s1110 1s1 mmmmm 110101 nnnnn ddddd", emit_absolute_difference,
          0),
    /* The argument is the bit that subtracts. */
    FLOAT("0q0 01110 ns1 mmmmm 110011 nnnnn ddddd", emit_accumulate, 23),
    FLOAT("0q0 s1111 1si mmmmm 0n01i0 nnnnn ddddd", emit_accumulate, 14),
    FLOAT("0q1 01110 0s1 mmmmm 110101 nnnnn ddddd", emit_pairwise, FLOAT_ADD),
    FLOAT("0q1 01110 0s1 mmmmm 111101 nnnnn ddddd", emit_pairwise, FLOAT_MAX),
    FLOAT("0q1 01110 1s1 mmmmm 111101 nnnnn ddddd", emit_pairwise, FLOAT_MIN),
    FLOAT("011 11110 0s1 10000 110110 nnnnn ddddd", emit_add_pair, 0),
    FLOAT("0q1 01110 1s1 00001 111110 nnnnn ddddd", emit_square_root, 0),
    { "0q0 01110 1s1 00000 111110 nnnnn ddddd", emit_absolute },
    { "0q1 01110 1s1 00000 111110 nnnnn ddddd", emit_negate },

    FLOAT("0q0 s1110 0s1 mmmmm 111001 nnnnn ddddd", emit_compare_lanes,
          IF_EQUAL),
    FLOAT("0q1 s1110 0s1 mmmmm 1110a1 nnnnn ddddd", emit_compare_lanes,
          IF_AT_LEAST),
    FLOAT("0q1 s1110 1s1 mmmmm 1110a1 nnnnn ddddd", emit_compare_lanes,
          IF_GREATER),
    FLOAT("0q0 s1110 1s1 00000 110010 nnnnn ddddd", emit_compare_with_zero,
          IF_GREATER),
    FLOAT("0q1 s1110 1s1 00000 110010 nnnnn ddddd", emit_compare_with_zero,
          IF_AT_LEAST),
    FLOAT("0q0 s1110 1s1 00000 110110 nnnnn ddddd", emit_compare_with_zero,
          IF_EQUAL),
    FLOAT("0q1 s1110 1s1 00000 110110 nnnnn ddddd", emit_compare_zero_with,
          IF_AT_LEAST),
    FLOAT("0q0 s1110 1s1 00000 111010 nnnnn ddddd", emit_compare_zero_with,
          IF_GREATER),
    { }
};
