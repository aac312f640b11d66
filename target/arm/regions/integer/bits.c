/*
 * Shifts, bit fields, counts, reversals and CRCs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vectors.h"

enum {
    OP_SHIFT_CL = 0xd3,
    OP_BSWAP = OP_0F | 0xc8,
    OP_TZCNT = OP_F3 | OP_0F | 0xbc,
    OP_LZCNT = OP_F3 | OP_0F | 0xbd,
    OP_CRC32_BYTE = OP_F2 | OP_0F38 | 0xf0,
    OP_CRC32 = OP_F2 | OP_0F38 | 0xf1,
};

enum { SHIFT_ROR = 1 };

#define WIDTH (32 << IS_WIDE)

static bool is_extension(int length)
{
    return length == 8 || length == 16 || length == 32;
}

static void emit_bit_field(void)
{
    int d = reg_or_zero(0), rotation = bits(16, 6), length = bits(10, 6) + 1;
    int right = bit(30) ? LSR : ASR;
    bool extracts = length > rotation;
    Operand from = x(reg_or_zero(5));
    Reg result = x_result(d);
    Operand so_far = in_reg(result);

    if (length == WIDTH) {
        emit_shift(right, IS_WIDE, result, from, rotation);
    } else if (length == rotation) {
        emit_shift(LSL, IS_WIDE, result, from, WIDTH - rotation);
    } else if (extracts && is_extension(length - rotation)) {
        if (rotation) {
            emit_shift(ROR, IS_WIDE, result, from, rotation);
            from = so_far;
        }
        emit_extend(result, from, ctz32((length - rotation) / 8), !bit(30),
                    IS_WIDE);
    } else if (!extracts && is_extension(length)) {
        emit_extend(result, from, ctz32(length / 8), !bit(30), IS_WIDE);
        emit_shift(LSL, IS_WIDE, result, so_far, WIDTH - rotation);
    } else {
        emit_shift(LSL, IS_WIDE, result, from, WIDTH - length);
        emit_shift(right, IS_WIDE, result, so_far,
                   (WIDTH - length + rotation) % WIDTH);
    }
    x_set(d, result);
}

static void emit_insert_field(void)
{
    int d = reg_or_zero(0), rotation = bits(16, 6), length = bits(10, 6) + 1;
    uint64_t mask = length > rotation
                    ? MAKE_64BIT_MASK(0, length - rotation)
                    : MAKE_64BIT_MASK(WIDTH - rotation, length);
    Operand old = x(d);
    Reg result;

    clobber_flags();
    emit_shift(ROR, IS_WIDE, RCX, x(reg_or_zero(5)), rotation);
    result = x_result(d);
    emit_move(true, result, old);
    asm_op(OP_XOR | OP_W, RCX, in_reg(result));
    emit_with_constant(ARITH_AND, IS_WIDE, in_reg(RCX), mask);
    asm_op(OP_XOR | wide(IS_WIDE), result, in_reg(RCX));
    x_set(d, result);
}

static void emit_extract(void)
{
    int d = reg_or_zero(0), n = reg_or_zero(5), m = reg_or_zero(16);
    Operand low = x(m);
    Reg result = RCX;

    if (n == m || !bits(10, 6)) {
        result = x_result(d);
        emit_shift(ROR, IS_WIDE, result, low, bits(10, 6));
    } else {
        clobber_flags();
        emit_shift(LSR, IS_WIDE, RCX, low, bits(10, 6));
        emit_shift(LSL, IS_WIDE, RAX, x(n), WIDTH - bits(10, 6));
        asm_op(OP_OR | OP_W, RCX, in_reg(RAX));
    }
    x_set(d, result);
}

static void emit_variable_shift(void)
{
    Reg count = x_in_reg(reg_or_zero(16), RCX);
    Operand value = x(reg_or_zero(5));
    Reg result = x_result(reg_or_zero(0));

    asm_op(variable_shift(bits(10, 2), IS_WIDE, count), result, value);
    x_set(reg_or_zero(0), result);
}

static void emit_variable_rotation(void)
{
    clobber_flags();
    emit_move(false, RCX, x(reg_or_zero(16)));
    emit_move(IS_WIDE, RAX, x(reg_or_zero(5)));
    asm_op(OP_SHIFT_CL | wide(IS_WIDE), SHIFT_ROR, in_reg(RAX));
    x_set(reg_or_zero(0), RAX);
}

static void emit_count(Opcode op, Operand value)
{
    Reg result = x_result(reg_or_zero(0));

    asm_op(op | wide(IS_WIDE), result, value);
    x_set(reg_or_zero(0), result);
}

static void emit_count_leading_zeros(void)
{
    clobber_flags();
    emit_count(OP_LZCNT, x(reg_or_zero(5)));
}

static void emit_count_leading_signs(void)
{
    Reg value;

    clobber_flags();
    value = x_in_reg(reg_or_zero(5), RAX);
    asm_op(OP_LEA | OP_W, RCX, indexed(value, value, 0, 0));
    asm_op(OP_XOR | OP_W, RCX, in_reg(value));
    emit_with_constant(ARITH_OR, true, in_reg(RCX), 1);
    emit_count(OP_LZCNT, in_reg(RCX));
}

/* Exchanges each group of @distance bits with its neighbour. */
static void emit_swap_groups(Reg reg, int distance)
{
    uint64_t mask = UINT64_MAX / (BIT_ULL(distance) + 1);

    emit_shift(LSR, IS_WIDE, RCX, in_reg(reg), distance);
    asm_op(OP_XOR | OP_W, RCX, in_reg(reg));
    emit_with_constant(ARITH_AND, IS_WIDE, in_reg(RCX), mask);
    asm_op(OP_XOR | OP_W, reg, in_reg(RCX));
    emit_shift(LSL, IS_WIDE, RCX, in_reg(RCX), distance);
    asm_op(OP_XOR | OP_W, reg, in_reg(RCX));
}

static Reg emit_start_reversal(void)
{
    Operand value = x(reg_or_zero(5));
    Reg result = x_result(reg_or_zero(0));

    emit_move(IS_WIDE, result, value);
    return result;
}

static void emit_reverse_bits(void)
{
    uint32_t d = bits(0, 5);
    uint32_t clz = IS_WIDE << 31 | 0x5ac01000 | d << 5 | d;
    Operand value = x(reg_or_zero(5));
    Reg result;

    clobber_flags();
    if (word_to_fuse() == clz) {
        fuse();
        emit_count(OP_TZCNT, value);
        return;
    }
    result = emit_start_reversal();
    asm_in_opcode(OP_BSWAP | wide(IS_WIDE), result);
    for (int distance = 1; distance < 8; distance *= 2) {
        emit_swap_groups(result, distance);
    }
    x_set(reg_or_zero(0), result);
}

static void emit_reverse_pairs_of_bytes(void)
{
    Reg result;

    clobber_flags();
    result = emit_start_reversal();
    emit_swap_groups(result, 8);
    x_set(reg_or_zero(0), result);
}

static void emit_reverse_bytes(void)
{
    Reg result = emit_start_reversal();

    asm_in_opcode(OP_BSWAP | wide(IS_WIDE), result);
    if (IS_WIDE && !bit(10)) {
        emit_shift(ROR, true, result, in_reg(result), 32);
    }
    x_set(reg_or_zero(0), result);
}

static void emit_crc32c(void)
{
    static const Opcode opcodes[] = {
        OP_CRC32_BYTE | OP_REX, OP_CRC32 | OP_66, OP_CRC32, OP_CRC32 | OP_W,
    };

    emit_move(false, RAX, x(reg_or_zero(5)));
    asm_op(opcodes[bits(10, 2)], RAX, x(reg_or_zero(16)));
    x_set(reg_or_zero(0), RAX);
}

/* The host has no instruction for this polynomial, so: Barrett's reduction. */
static void emit_crc32(void)
{
    const uint64_t polynomial = 0x1db710641, quotient = 0xb4e5b025f7011641;
    int length = 8 << bits(10, 2);
    Reg t = v_temp();

    clobber_flags();
    emit_move(false, RCX, x(reg_or_zero(5)));
    emit_move(true, RAX, x(reg_or_zero(16)));
    asm_op(OP_XOR | OP_W, RAX, in_reg(RCX));
    emit_shift(LSL, true, RAX, in_reg(RAX), 64 - length);
    vop(MOVD_IN | OP_W, t, 0, in_reg(RAX));
    vop_imm(PCLMULQDQ, t, t, v_constant(quotient, polynomial), 0x00);
    vop_imm(PCLMULQDQ, t, t, v_constant(quotient, polynomial), 0x10);
    vop_imm(PEXTRD, t, 0, in_reg(RAX), 2);
    if (length < 32) {
        emit_shift(LSR, false, RCX, in_reg(RCX), length);
        asm_op(OP_XOR, RAX, in_reg(RCX));
    }
    x_set(reg_or_zero(0), RAX);
}

const Pattern bit_patterns[] = {
    { "0u0 100110 0 0..... 0..... nnnnn ddddd", emit_bit_field },
    { "1u0 100110 1 ...... ...... nnnnn ddddd", emit_bit_field },
    { "001 100110 0 0..... 0..... nnnnn ddddd", emit_insert_field },
    { "101 100110 1 ...... ...... nnnnn ddddd", emit_insert_field },
    { "000 100111 00 mmmmm 0..... nnnnn ddddd", emit_extract },
    { "100 100111 10 mmmmm ...... nnnnn ddddd", emit_extract },
    { "x00 11010110 mmmmm 001011 nnnnn ddddd", emit_variable_rotation },
    { "x00 11010110 mmmmm 0010kk nnnnn ddddd", emit_variable_shift },
    { "x10 11010110 00000 000000 nnnnn ddddd", emit_reverse_bits },
    { "x10 11010110 00000 000001 nnnnn ddddd", emit_reverse_pairs_of_bytes },
    { "x10 11010110 00000 000010 nnnnn ddddd", emit_reverse_bytes },
    { "110 11010110 00000 000011 nnnnn ddddd", emit_reverse_bytes },
    { "x10 11010110 00000 000100 nnnnn ddddd", emit_count_leading_zeros },
    { "x10 11010110 00000 000101 nnnnn ddddd", emit_count_leading_signs },
    { "000 11010110 mmmmm 010.11 nnnnn ddddd", NULL },
    { "000 11010110 mmmmm 0100ss nnnnn ddddd", emit_crc32, NEEDS_CRC },
    { "100 11010110 mmmmm 010011 nnnnn ddddd", emit_crc32, NEEDS_CRC },
    { "000 11010110 mmmmm 0101ss nnnnn ddddd", emit_crc32c, NEEDS_CRC },
    { "100 11010110 mmmmm 010111 nnnnn ddddd", emit_crc32c, NEEDS_CRC },
    { }
};
