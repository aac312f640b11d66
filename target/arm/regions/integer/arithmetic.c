/*
 * Constants, arithmetic, logic and conditional instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/immediates.h"

enum { ARITH_SUB = 5 };
enum { GROUP3_TEST = 0, GROUP3_NEG = 3, GROUP3_MUL, GROUP3_IMUL, GROUP3_DIV,
       GROUP3_IDIV };

static bool sets_flags(void)
{
    return emitter.insn->detail.pattern->traits & SETS_FLAGS;
}

static uint64_t fitted(uint64_t value)
{
    return IS_WIDE ? value : (uint32_t)value;
}

static void emit_relative_address(void)
{
    const uint32_t add_immediate = 0x91000000, add_mask = 0xffc003ff;
    int64_t offset = signed_bits(5, 19) << 2 | bits(29, 2);
    vaddr pc = emitter.insn->pc;
    uint64_t value = bit(31) ? (pc & -4096) + offset * 4096 : pc + offset;
    int d = reg_or_zero(0);

    if (d != XZR &&
        (word_to_fuse() & add_mask) == (add_immediate | d << 5 | d)) {
        fuse();
        value += bits(10, 12);
    }
    x_set_constant(d, value);
}

static void emit_move_wide(void)
{
    const uint32_t movk = 0x72800000, movk_mask = 0xff80001f;
    uint64_t value = (uint64_t)bits(5, 16) << 16 * bits(21, 2);
    uint32_t sequel = movk | (emitter.word & 0x8000001f);

    value = fitted(bit(30) ? value : ~value);
    while ((word_to_fuse() & movk_mask) == sequel) {
        fuse();
        value = deposit64(value, 16 * bits(21, 2), 16, bits(5, 16));
    }
    x_set_constant(reg_or_zero(0), value);
}

static void emit_move_keeping(void)
{
    int d = reg_or_zero(0), shift = 16 * bits(21, 2);
    Operand old = x(d);
    Reg result = x_result(d);

    emit_shift(ROR, IS_WIDE, result, old, shift);
    asm_in_opcode(OP_MOV_IMM | OP_66, result);
    asm_imm(bits(5, 16), 2);
    if (shift) {
        emit_shift(ROR, IS_WIDE, result, in_reg(result),
                   (32 << IS_WIDE) - shift);
    }
    x_set(d, result);
}

static void emit_copy(int d, int n)
{
    Operand value = x(n);
    Reg result;

    if (IS_WIDE && value.is_register) {
        x_set(d, value.base);
        return;
    }
    result = x_result(d);
    emit_move(IS_WIDE, result, value);
    x_set(d, result);
}

static void emit_lea(int d, Operand address)
{
    Reg result = x_result(d);

    asm_op(OP_LEA | wide(IS_WIDE), result, address);
    x_set(d, result);
}

/* For an instruction that will write all of @result. */
static void emit_first_operand(Reg result, Operand a)
{
    if (!is_reg(a, result)) {
        emit_move(IS_WIDE, result, a);
    }
}

static void emit_operation_with_constant(int operation, int d, Operand a,
                                         int64_t value)
{
    Reg result = x_result(d);

    emit_first_operand(result, a);
    emit_with_constant(operation, IS_WIDE, in_reg(result), value);
    x_set(d, result);
}

/* Neither operand may be RAX. */
static void emit_operation(Opcode op, int d, Operand a, Operand b)
{
    Reg result = x_result(d);

    if (is_reg(b, result) && !is_reg(a, result)) {
        if (op == OP_SUB || op == OP_SBB) {
            result = RAX;
        } else {
            b = a;
            a = in_reg(result);
        }
    }
    emit_first_operand(result, a);
    asm_op(op | wide(IS_WIDE), result, b);
    x_set(d, result);
}

static void emit_compare(Opcode op, int n, Operand b)
{
    asm_op(op | wide(IS_WIDE), x_in_reg(n, RAX), b);
}

static void emit_add_immediate(void)
{
    int32_t value = bits(10, 12) << 12 * bit(22);

    if (value) {
        emit_lea(reg_or_sp(0),
                 at(x_in_reg(reg_or_sp(5), RAX), bit(30) ? -value : value));
    } else {
        emit_copy(reg_or_sp(0), reg_or_sp(5));
    }
}

static void emit_adds_immediate(void)
{
    int32_t value = bits(10, 12) << 12 * bit(22);
    Operand a = x(reg_or_sp(5));

    if (bit(30) && reg_or_zero(0) == XZR) {
        emit_with_constant(ARITH_CMP, IS_WIDE, a, value);
    } else {
        emit_operation_with_constant(bit(30) ? ARITH_SUB : ARITH_ADD,
                                     reg_or_zero(0), a, value);
    }
    flags_were_set(bit(30) ? FLAGS_BORROW : FLAGS_CARRY);
}

/* @b is shifted left by @shift, and may be RCX. */
static void emit_add_or_subtract(int d, int n, Operand b, int shift)
{
    bool subtracts = bit(30);

    if (shift && (shift > 3 || subtracts || sets_flags())) {
        emit_shift(LSL, IS_WIDE, RCX, b, shift);
        b = in_reg(RCX);
        shift = 0;
    }
    if (sets_flags()) {
        if (subtracts && d == XZR) {
            emit_compare(OP_CMP, n, b);
        } else {
            emit_operation(subtracts ? OP_SUB : OP_ADD, d, x(n), b);
        }
        flags_were_set(subtracts ? FLAGS_BORROW : FLAGS_CARRY);
    } else if (flags_are_spare() && !shift && (subtracts || !b.is_register)) {
        clobber_flags();
        emit_operation(subtracts ? OP_SUB : OP_ADD, d, x(n), b);
    } else {
        if (subtracts || !b.is_register) {
            emit_move(true, RCX, b);
            b = in_reg(RCX);
        }
        if (subtracts) {
            asm_op(OP_GROUP3 | OP_W, GROUP3_NOT, b);
        }
        emit_lea(d, indexed(x_in_reg(n, RAX), b.base, shift, subtracts));
    }
}

/* May use RCX. */
static Operand shifted_operand(void)
{
    if (!bits(10, 6)) {
        return x(reg_or_zero(16));
    }
    emit_shift(bits(22, 2), IS_WIDE, RCX, x(reg_or_zero(16)), bits(10, 6));
    return in_reg(RCX);
}

static void emit_add_shifted(void)
{
    bool is_left = bits(22, 2) == LSL;

    emit_add_or_subtract(reg_or_zero(0), reg_or_zero(5),
                         is_left ? x(reg_or_zero(16)) : shifted_operand(),
                         is_left ? bits(10, 6) : 0);
}

static void emit_add_extended(void)
{
    Operand b = x(reg_or_zero(16));

    if (bits(13, 2) < MO_32 + IS_WIDE) {
        emit_extend(RCX, b, bits(13, 2), bit(15), IS_WIDE);
        b = in_reg(RCX);
    }
    emit_add_or_subtract(sets_flags() ? reg_or_zero(0) : reg_or_sp(0),
                         reg_or_sp(5), b, bits(10, 3));
}

static void emit_add_with_carry(void)
{
    HostFlags how = bit(30) ? FLAGS_BORROW : FLAGS_CARRY;

    emit_load_flags();
    if (!sets_flags() && !flags_are_spare()) {
        emit_save_flags();
    }
    emit_carry_as(how);
    emit_operation(bit(30) ? OP_SBB : OP_ADC, reg_or_zero(0),
                   x(reg_or_zero(5)), x(reg_or_zero(16)));
    if (sets_flags()) {
        flags_were_set(how);
    } else {
        emitter.state.host_flags = FLAGS_ABSENT;
    }
}

enum { AND, ORR, EOR, ANDS };

static void emit_logic_immediate(void)
{
    static const uint8_t operations[] = {
        ARITH_AND, ARITH_OR, ARITH_XOR, ARITH_AND,
    };
    int kind = bits(29, 2), n = reg_or_zero(5);
    int d = kind == ANDS ? reg_or_zero(0) : reg_or_sp(0);
    Operand a = x(n);
    uint64_t value;

    if (refuse_if(bit(22) > IS_WIDE ||
                  !logic_imm_decode_wmask(&value, bit(22), bits(10, 6),
                                          bits(16, 6)))) {
        return;
    }
    value = fitted(value);
    if (kind == ORR && n == XZR) {
        x_set_constant(d, value);
    } else if (kind == AND && (value == UINT8_MAX || value == UINT16_MAX ||
                               value == UINT32_MAX)) {
        Reg result = x_result(d);

        emit_extend(result, a, ctz32(ctpop64(value) / 8), false, false);
        x_set(d, result);
    } else if (d == XZR && (!IS_WIDE || value == (int32_t)value)) {
        asm_op_imm(OP_GROUP3 | wide(IS_WIDE), GROUP3_TEST, a, value, 4);
    } else {
        clobber_flags();
        emit_operation_with_constant(operations[kind], d, a, value);
    }
    if (kind == ANDS) {
        flags_were_set(FLAGS_CARRY);
    }
}

static void emit_logic_shifted(void)
{
    static const Opcode opcodes[] = { OP_AND, OP_OR, OP_XOR, OP_AND };
    int kind = bits(29, 2), d = reg_or_zero(0), n = reg_or_zero(5);
    bool is_move = kind == ORR && n == XZR;
    Operand b;

    if (!is_move) {
        clobber_flags();
    }
    b = shifted_operand();
    if (bit(21)) {
        emit_move(true, RCX, b);
        b = in_reg(RCX);
        asm_op(OP_GROUP3 | wide(IS_WIDE), GROUP3_NOT, b);
    }
    if (is_move && is_reg(b, RCX)) {
        x_set(d, RCX);
    } else if (is_move) {
        emit_copy(d, reg_or_zero(16));
    } else if (kind == ANDS && d == XZR) {
        emit_compare(OP_TEST, n, b);
    } else {
        emit_operation(opcodes[kind], d, x(n), b);
    }
    if (kind == ANDS) {
        flags_were_set(FLAGS_CARRY);
    }
}

static void emit_select(void)
{
    int d = reg_or_zero(0), n = reg_or_zero(5), m = reg_or_zero(16);
    int cc = emit_condition(bits(12, 4));
    bool inverts = bit(30), increments = bit(10);
    Operand a = x(n), b = x(m);
    Reg result;

    if (n == XZR && m == XZR && increments && !inverts) {
        result = x_result(d);
        asm_constant(result, 0);
        asm_op(OP_SETCC | (cc ^ 1) | OP_REX, 0, in_reg(result));
        x_set(d, result);
        return;
    }
    if (m == XZR && (inverts || increments)) {
        asm_op_imm(OP_STORE_IMM32 | OP_W, 0, in_reg(RCX), increments - inverts,
                   4);
        b = in_reg(RCX);
    } else if (inverts || increments) {
        emit_move(true, RCX, b);
        b = in_reg(RCX);
        if (inverts) {
            asm_op(OP_GROUP3 | OP_W, GROUP3_NOT, b);
        }
        if (increments) {
            asm_op(OP_LEA | OP_W, RCX, at(RCX, 1));
        }
    }
    result = x_result(d);
    if (is_reg(b, result)) {
        asm_op(OP_CMOV | cc | wide(IS_WIDE), result, a);
    } else {
        emit_first_operand(result, a);
        asm_op(OP_CMOV | (cc ^ 1) | wide(IS_WIDE), result, b);
    }
    x_set(d, result);
}

static void emit_conditional_compare(void)
{
    uint8_t *fails = asm_skip(SHORT_JCC | (emit_condition(bits(12, 4)) ^ 1));
    Operand a = x(reg_or_zero(5));
    uint8_t *done;

    if (!bit(30) || (!bit(11) && !a.is_register)) {
        emit_move(true, RAX, a);
        a = in_reg(RAX);
    }
    if (bit(11)) {
        emit_with_constant(bit(30) ? ARITH_CMP : ARITH_ADD, IS_WIDE, a,
                           bits(16, 5));
    } else {
        asm_op((bit(30) ? OP_CMP : OP_ADD) | wide(IS_WIDE), a.base,
               x(reg_or_zero(16)));
    }
    if (!bit(30)) {
        asm_bare(OP_CMC);
    }
    done = asm_skip(SHORT_JMP);
    asm_land(fails);
    emit_constant_flags(bits(0, 4));
    asm_land(done);
    flags_were_set(FLAGS_BORROW);
}

/* The product is in RCX. */
static void emit_accumulate(void)
{
    int d = reg_or_zero(0), a = reg_or_zero(10);

    if (a == XZR && !bit(15)) {
        x_set(d, RCX);
    } else {
        emit_operation(bit(15) ? OP_SUB : OP_ADD, d, x(a), in_reg(RCX));
    }
}

static void emit_multiply(void)
{
    Operand a = x(reg_or_zero(5)), b = x(reg_or_zero(16));

    clobber_flags();
    if (reg_or_zero(10) == XZR && !bit(15)) {
        emit_operation(OP_IMUL, reg_or_zero(0), a, b);
        return;
    }
    emit_move(IS_WIDE, RCX, a);
    asm_op(OP_IMUL | wide(IS_WIDE), RCX, b);
    emit_accumulate();
}

static void emit_multiply_long(void)
{
    clobber_flags();
    emit_extend(RCX, x(reg_or_zero(5)), MO_32, !bit(23), true);
    emit_extend(RAX, x(reg_or_zero(16)), MO_32, !bit(23), true);
    asm_op(OP_IMUL | OP_W, RCX, in_reg(RAX));
    emit_accumulate();
}

static void emit_multiply_high(void)
{
    const Opcode mulx = OP_VEX | OP_F2 | OP_0F38 | 0xf6 | OP_W;
    Operand a = x(reg_or_zero(5));

    if (bit(23)) {
        emit_move(true, take_rdx(), a);
        asm_op(mulx | RDX << OP_VVVV_SHIFT, RDX, x(reg_or_zero(16)));
    } else {
        clobber_flags();
        emit_move(true, RAX, a);
        asm_op(OP_GROUP3 | OP_W, GROUP3_IMUL, x(reg_or_zero(16)));
        take_rdx();
    }
    x_set(reg_or_zero(0), RDX);
}

/* The host would trap for 0 and may for -1. Arm gives the product for both. */
static void emit_divide_by_multiplying(const Detour *detour)
{
    asm_op(OP_IMUL | wide(IS_WIDE), RAX, in_reg(RCX));
    emit_come_back(detour);
}

static void emit_divide(void)
{
    bool is_signed = bit(10);
    Detour *special;

    clobber_flags();
    emit_move(IS_WIDE, RAX, x(reg_or_zero(5)));
    emit_move(IS_WIDE, RCX, x(reg_or_zero(16)));
    asm_op(OP_LEA | wide(IS_WIDE), take_rdx(), at(RCX, is_signed));
    emit_with_constant(ARITH_CMP, IS_WIDE, in_reg(RDX), is_signed);
    special = add_detour(CC_BE, emit_divide_by_multiplying, 0);
    if (is_signed) {
        asm_bare(OP_CDQ | wide(IS_WIDE));
    } else {
        asm_op(OP_XOR, RDX, in_reg(RDX));
    }
    asm_op(OP_GROUP3 | wide(IS_WIDE), GROUP3_DIV + is_signed, in_reg(RCX));
    special->back = asm_here();
    x_set(reg_or_zero(0), RAX);
}

const Pattern arithmetic_patterns[] = {
    /* Shifts that are too long, and conditions that always hold. */
    { "0.. 100101 1. ................ .....", NULL },
    { "0.. 01010 ... ..... 1..... ..... .....", NULL },
    { "0.. 01011 ..0 ..... 1..... ..... .....", NULL },
    { "... 01011 110 ..... ...... ..... .....", NULL },
    { "... 01011 001 ..... ...11. ..... .....", NULL },
    { "... 01011 001 ..... ...101 ..... .....", NULL },
    { "... 11010 100 ..... 111... ..... .....", NULL },
    { "... 11010 010 ..... 111... ..... .....", NULL },

    { "p.. 10000 ................... ddddd", emit_relative_address },
    { "x.0 100101 hh ................ ddddd", emit_move_wide },
    { "x11 100101 hh ................ ddddd", emit_move_keeping },
    { "xs0 100010 h ............ nnnnn ddddd", emit_add_immediate },
    { "xs1 100010 h ............ nnnnn ddddd", emit_adds_immediate,
      SETS_FLAGS },
    { "xs0 01011 hh0 mmmmm ...... nnnnn ddddd", emit_add_shifted },
    { "xs1 01011 hh0 mmmmm ...... nnnnn ddddd", emit_add_shifted, SETS_FLAGS },
    { "xs0 01011 001 mmmmm eee... nnnnn ddddd", emit_add_extended },
    { "xs1 01011 001 mmmmm eee... nnnnn ddddd", emit_add_extended, SETS_FLAGS },
    { "xs0 11010 000 mmmmm 000000 nnnnn ddddd", emit_add_with_carry,
      READS_FLAGS },
    { "xs1 11010 000 mmmmm 000000 nnnnn ddddd", emit_add_with_carry,
      READS_FLAGS | SETS_FLAGS },
    { "x11 100100 ............. nnnnn ddddd", emit_logic_immediate,
      ON_TRIAL | SETS_FLAGS },
    { "xkk 100100 ............. nnnnn ddddd", emit_logic_immediate, ON_TRIAL },
    { "x11 01010 hhi mmmmm ...... nnnnn ddddd", emit_logic_shifted,
      SETS_FLAGS },
    { "xkk 01010 hhi mmmmm ...... nnnnn ddddd", emit_logic_shifted },
    { "xi0 11010 100 mmmmm cccc0i nnnnn ddddd", emit_select, READS_FLAGS },
    { "xs1 11010 010 mmmmm cccci0 nnnnn 0....", emit_conditional_compare,
      READS_FLAGS | SETS_FLAGS },
    { "x00 11011 000 mmmmm saaaaa nnnnn ddddd", emit_multiply },
    { "100 11011 u01 mmmmm saaaaa nnnnn ddddd", emit_multiply_long },
    { "100 11011 u10 mmmmm 011111 nnnnn ddddd", emit_multiply_high },
    { "x00 11010 110 mmmmm 00001s nnnnn ddddd", emit_divide },
    { }
};
