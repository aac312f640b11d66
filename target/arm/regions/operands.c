/*
 * The guest's general registers
 *
 * Ten are pinned, as in TCG's blocks. The others are always up to date in env.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "tcg/x86_64/conventions.h"

static Operand places[XZR + 1];

void operands_init(void)
{
    for (int n = 0; n < XZR; n++) {
        intptr_t offset = offsetof(CPUARMState, xregs) + n * sizeof(uint64_t);
        Reg pin = tcg_pinned_register(offset);

        places[n] = pin >= 0 ? in_reg(pin) : in_env(offset);
    }
    places[XZR] = ENV(host.zero);
}

Operand x(int n)
{
    return n == emitter.in_rdx ? in_reg(RDX) : places[n];
}

Reg x_in_reg(int n, Reg scratch)
{
    Operand place = x(n);

    if (place.is_register) {
        return place.base;
    }
    asm_load(scratch, place);
    return scratch;
}

Reg x_kept(int n)
{
    Reg reg = x_in_reg(n, RDX);

    if (reg == RDX) {
        emitter.in_rdx = n;
    }
    return reg;
}

Reg take_rdx(void)
{
    emitter.in_rdx = NO_GUEST_REG;
    return RDX;
}

Reg x_result(int d)
{
    return places[d].is_register ? places[d].base : take_rdx();
}

void x_set(int d, Reg value)
{
    if (d == XZR) {
        return;
    }
    if (places[d].is_register) {
        emit_move(true, places[d].base, in_reg(value));
        return;
    }
    asm_store(places[d], value);
    if (value == RDX) {
        emitter.in_rdx = d;
    } else if (emitter.in_rdx == d) {
        take_rdx();
    }
}

void x_set_constant(int d, uint64_t value)
{
    Reg result = x_result(d);

    if ((int64_t)value < 0 && value == (int32_t)value) {
        asm_op_imm(OP_STORE_IMM32 | OP_W, 0, in_reg(result), value, 4);
    } else {
        asm_constant(result, value);
    }
    x_set(d, result);
}

void emit_move(bool is_wide, Reg to, Operand from)
{
    if (!is_wide || !is_reg(from, to)) {
        asm_op(OP_LOAD | wide(is_wide), to, from);
    }
}

void emit_extend(Reg to, Operand from, int size, bool is_signed, bool is_wide)
{
    static const Opcode opcodes[][2] = {
        { OP_MOVZX_BYTE, OP_MOVSX_BYTE },
        { OP_MOVZX_WORD, OP_MOVSX_WORD },
        { OP_LOAD, OP_MOVSXD },
    };
    /* Without a prefix this would be BH. */
    Opcode prefix = size == MO_8 && is_reg(from, RDI) ? OP_REX : 0;

    if (size >= MO_32 + is_wide) {
        emit_move(is_wide, to, from);
    } else {
        asm_op(opcodes[size][is_signed] | wide(is_wide && is_signed) | prefix,
               to, from);
    }
}

void emit_with_constant(int operation, bool is_wide, Operand to, int64_t value)
{
    value = is_wide ? value : (int32_t)value;
    if (value == (int8_t)value) {
        asm_op_imm(OP_ARITH_IMM8 | wide(is_wide), operation, to, value, 1);
    } else if (value == (int32_t)value) {
        asm_op_imm(OP_ARITH_IMM32 | wide(is_wide), operation, to, value, 4);
    } else {
        asm_constant(RAX, value);
        asm_op((operation << 3 | 1) | OP_W, RAX, to);
    }
}

Opcode variable_shift(int kind, bool is_wide, Reg count)
{
    static const Opcode prefixes[] = {
        [LSL] = OP_66, [LSR] = OP_F2, [ASR] = OP_F3,
    };

    return OP_VEX | prefixes[kind] | OP_0F38 | 0xf7 | wide(is_wide) |
           count << OP_VVVV_SHIFT;
}

void emit_shift(int kind, bool is_wide, Reg to, Operand from, int count)
{
    static const uint8_t members[] = { [LSL] = 4, [LSR] = 5, [ASR] = 7 };

    if (!count) {
        emit_move(is_wide, to, from);
    } else if (kind == ROR) {
        asm_op_imm(OP_RORX | wide(is_wide), to, from, count, 1);
    } else if (kind == LSL && count == 1 && from.is_register) {
        asm_op(OP_LEA | wide(is_wide), to, indexed(from.base, from.base, 0, 0));
    } else if (flags_are_spare()) {
        clobber_flags();
        if (!is_reg(from, to)) {
            emit_move(is_wide, to, from);
        }
        asm_op_imm(OP_SHIFT_IMM8 | wide(is_wide), members[kind], in_reg(to),
                   count, 1);
    } else {
        asm_constant(RAX, count);
        asm_op(variable_shift(kind, is_wide, RAX), to, from);
    }
}
