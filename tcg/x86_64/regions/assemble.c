/*
 * Encodes x86-64 instructions, at tcg_ctx->code_ptr
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "tcg/x86_64/regions/assemble.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* In place of a register's low bits, in ModRM and SIB. */
enum { HAS_SIB = 4, HAS_NO_INDEX = 4, HAS_NO_BASE = 5 };

static uint8_t *put_vex(uint8_t *p, Opcode op, int rex)
{
    int prefix = op & OP_66 ? 1 : op & OP_F3 ? 2 : op & OP_F2 ? 3 : 0;
    int last = (~op >> OP_VVVV_SHIFT & 15) << 3 | !!(op & OP_VEX_L) << 2 |
               prefix;

    if ((op & OP_MAP) == OP_0F && !(rex & ~REX_R)) {
        *p++ = 0xc5;
        *p++ = !rex << 7 | last;
    } else {
        *p++ = 0xc4;
        *p++ = (~rex & 7) << 5 | (op & OP_MAP) / OP_0F;
        *p++ = !!(rex & REX_W) << 7 | last;
    }
    return p;
}

static uint8_t *put_legacy_prefixes(uint8_t *p, Opcode op, int rex)
{
    if (op & OP_LOCK) {
        *p++ = 0xf0;
    }
    if (op & OP_66) {
        *p++ = 0x66;
    }
    if (op & (OP_F2 | OP_F3)) {
        *p++ = op & OP_F2 ? 0xf2 : 0xf3;
    }
    if (rex || (op & OP_REX)) {
        *p++ = 0x40 | rex;
    }
    if (op & OP_MAP) {
        *p++ = 0x0f;
    }
    if ((op & OP_MAP) > OP_0F) {
        *p++ = (op & OP_MAP) == OP_0F38 ? 0x38 : 0x3a;
    }
    return p;
}

static inline uint8_t *put_opcode(Opcode op, int rex)
{
    uint8_t *p = asm_here();

    rex |= op & OP_W ? REX_W : 0;
    if (op & OP_67) {
        *p++ = 0x67;
    }
    p = op & OP_VEX ? put_vex(p, op, rex) : put_legacy_prefixes(p, op, rex);
    *p++ = op;
    return p;
}

static uint8_t *put_address(uint8_t *p, Reg reg, Operand m)
{
    bool has_base = m.base != NO_REG, has_index = m.index != NO_REG;
    int base = has_base ? m.base & 7 : HAS_NO_BASE;
    int mod = !has_base || (!m.offset && base != HAS_NO_BASE) ? 0 :
              m.offset == (int8_t)m.offset ? 1 : 2;

    if (has_index || !has_base || base == HAS_SIB) {
        *p++ = mod << 6 | (reg & 7) << 3 | HAS_SIB;
        *p++ = m.shift << 6 | (has_index ? m.index & 7 : HAS_NO_INDEX) << 3 |
               base;
    } else {
        *p++ = mod << 6 | (reg & 7) << 3 | base;
    }
    stl_le_p(p, m.offset);
    return p + (mod == 2 || !has_base ? 4 : mod);
}

void asm_op(Opcode op, Reg reg, Operand rm)
{
    uint8_t *p = put_opcode(op, (reg >= 8) * REX_R | (rm.index >= 8) * REX_X |
                                (rm.base >= 8) * REX_B);

    if (rm.is_register) {
        *p++ = 0xc0 | (reg & 7) << 3 | (rm.base & 7);
    } else if (rm.base == FROM_RIP) {
        *p++ = (reg & 7) << 3 | HAS_NO_BASE;
        stl_le_p(p, rm.offset);
        p += 4;
    } else {
        p = put_address(p, reg, rm);
    }
    tcg_ctx->code_ptr = p;
}

void asm_op_imm(Opcode op, Reg reg, Operand rm, uint64_t value, int size)
{
    asm_op(op, reg, rm);
    asm_imm(value, size);
}

void asm_bare(Opcode op)
{
    tcg_ctx->code_ptr = put_opcode(op, 0);
}

void asm_in_opcode(Opcode op, Reg reg)
{
    tcg_ctx->code_ptr = put_opcode(op | (reg & 7), (reg >= 8) * REX_B);
}

void asm_nops(int size)
{
    /* The forms that Intel's manual recommends, by size. */
    static const uint64_t nops[] = {
        0, 0x90, 0x9066, 0x1f0f, 0x401f0f, 0x441f0f, 0x441f0f66, 0x801f0f,
        0x841f0f,
    };

    for (; size > 0; size -= 8) {
        asm_imm(nops[MIN(size, 8)], MIN(size, 8));
    }
}

void asm_load(Reg reg, Operand from)
{
    asm_op(OP_LOAD | OP_W, reg, from);
}

void asm_store(Operand to, Reg reg)
{
    asm_op(OP_STORE | OP_W, reg, to);
}

void asm_constant(Reg reg, uint64_t value)
{
    bool is_wide = value != (uint32_t)value;

    asm_in_opcode(OP_MOV_IMM | (is_wide ? OP_W : 0), reg);
    asm_imm(value, is_wide ? 8 : 4);
}

static void put_displacement_to(const uint8_t *target)
{
    asm_imm(target - (asm_here() + 4), 4);
}

void asm_code_address(Reg reg, const uint8_t *code)
{
    tcg_ctx->code_ptr = put_opcode(OP_LEA | OP_W, (reg >= 8) * REX_R);
    asm_imm((reg & 7) << 3 | HAS_NO_BASE, 1);
    put_displacement_to(code);
}

uint8_t *asm_skip(uint8_t opcode)
{
    asm_imm(opcode, 2);
    return asm_here();
}

uint8_t *asm_skip_far(Opcode op)
{
    asm_bare(op);
    asm_imm(0, 4);
    return asm_here();
}

void asm_land(uint8_t *end)
{
    g_assert(asm_here() - end <= INT8_MAX);
    end[-1] = asm_here() - end;
}

void asm_land_far(uint8_t *end)
{
    stl_le_p(end - 4, asm_here() - end);
}

void asm_branch(Opcode op, const uint8_t *target)
{
    asm_bare(op);
    put_displacement_to(target);
}
