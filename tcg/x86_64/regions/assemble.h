/*
 * Encodes x86-64 instructions, at tcg_ctx->code_ptr
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_X86_64_REGIONS_ASSEMBLE_H
#define TCG_X86_64_REGIONS_ASSEMBLE_H

#include "qemu/bswap.h"
#include "tcg/tcg.h"
#include "tcg/x86_64/regions/encoding.h"

enum {
    OP_ADD = 0x03,
    OP_OR = 0x0b,
    OP_ADC = 0x13,
    OP_SBB = 0x1b,
    OP_AND = 0x23,
    OP_SUB = 0x2b,
    OP_XOR = 0x33,
    OP_CMP = 0x3b,
    OP_PUSH = 0x50,
    OP_POP = 0x58,
    OP_MOVSXD = 0x63,
    OP_ARITH_BYTE = 0x80,
    OP_ARITH_IMM32 = 0x81,
    OP_ARITH_IMM8 = 0x83,
    OP_TEST_BYTE = 0x84,
    OP_TEST = 0x85,
    OP_XCHG = 0x87,
    OP_STORE = 0x89,
    OP_LOAD_BYTE = 0x8a,
    OP_LOAD = 0x8b,
    OP_LEA = 0x8d,
    OP_POP_MEMORY = 0x8f,
    OP_CDQ = 0x99,
    OP_PUSHF = 0x9c,
    OP_SAHF = 0x9e,
    OP_LAHF = 0x9f,
    OP_MOV_IMM = 0xb8,
    OP_SHIFT_IMM8 = 0xc1,
    OP_RET = 0xc3,
    OP_STORE_IMM8 = 0xc6,
    OP_STORE_IMM32 = 0xc7,
    OP_X87_CONTROL = 0xd9,
    OP_CALL = 0xe8,
    OP_JMP = 0xe9,
    OP_HLT = 0xf4,
    OP_CMC = 0xf5,
    OP_GROUP3 = 0xf7,
    OP_CLD = 0xfc,
    OP_STD = 0xfd,
    OP_GROUP5 = 0xff,
    OP_CMOV = OP_0F | 0x40,
    OP_JCC = OP_0F | 0x80,
    OP_SETCC = OP_0F | 0x90,
    OP_SETO = OP_SETCC,
    OP_IMUL = OP_0F | 0xaf,
    OP_MOVZX_BYTE = OP_0F | 0xb6,
    OP_MOVZX_WORD = OP_0F | 0xb7,
    OP_BT_IMM8 = OP_0F | 0xba,
    OP_MOVSX_BYTE = OP_0F | 0xbe,
    OP_MOVSX_WORD = OP_0F | 0xbf,
    OP_VMOVDQU = OP_VEX | OP_F3 | OP_0F | 0x6f,
    OP_VMOVDQU_STORE = OP_VEX | OP_F3 | OP_0F | 0x7f,
    OP_VZEROUPPER = OP_VEX | OP_0F | 0x77,
    OP_VPOR = OP_VEX | OP_66 | OP_0F | 0xeb,
    OP_VPTEST = OP_VEX | OP_66 | OP_0F38 | 0x17,
    OP_VINSERTI128 = OP_VEX | OP_VEX_L | OP_66 | OP_0F3A | 0x38,
    OP_RORX = OP_VEX | OP_F2 | OP_0F3A | 0xf0,
};

/* These take the place of a register, and choose among a group's members. */
enum {
    ARITH_ADD = 0, ARITH_OR = 1, ARITH_AND = 4, ARITH_XOR = 6, ARITH_CMP = 7,
    SHIFT_SHR = 5,
    GROUP3_NOT = 2,
    GROUP5_CALL = 2, GROUP5_JMP = 4, GROUP5_PUSH = 6,
    BIT_TEST = 4,
    X87_FNSTCW = 7,
};

/* The opcodes of branches with an 8-bit displacement. */
enum {
    SHORT_JCC = 0x70,
    SHORT_JAE = 0x73,
    SHORT_JE = 0x74,
    SHORT_JNE = 0x75,
    SHORT_JG = 0x7f,
    SHORT_JRCXZ = 0xe3,
    SHORT_JMP = 0xeb,
};

static inline Operand in_reg(Reg reg)
{
    return (Operand) { .base = reg, .index = NO_REG, .is_register = true };
}

static inline Operand indexed(Reg base, Reg index, int shift, int32_t offset)
{
    return (Operand) { offset, base, index, shift };
}

static inline Operand at(Reg base, int32_t offset)
{
    return indexed(base, NO_REG, 0, offset);
}

static inline uint8_t *asm_here(void)
{
    return tcg_ctx->code_ptr;
}

/* The address at which the next instruction will run. */
static inline const void *asm_address(void)
{
    return tcg_splitwx_to_rx(asm_here());
}

static inline void asm_imm(uint64_t value, int size)
{
    uint8_t *p = asm_here();

    tcg_ctx->code_ptr = p + size;
    stq_le_p(p, value);
}

void asm_op(Opcode op, Reg reg, Operand rm);
void asm_op_imm(Opcode op, Reg reg, Operand rm, uint64_t value, int size);
/* For an instruction with no ModRM byte. */
void asm_bare(Opcode op);
void asm_in_opcode(Opcode op, Reg reg);
void asm_nops(int size);

/* These four leave the flags alone, and move 64 bits. */
void asm_load(Reg reg, Operand from);
void asm_store(Operand to, Reg reg);
void asm_constant(Reg reg, uint64_t value);
void asm_code_address(Reg reg, const uint8_t *code);

/* Each starts a forward branch, and returns its end. */
uint8_t *asm_skip(uint8_t opcode);
uint8_t *asm_skip_far(Opcode op);
/* Each makes such a branch lead to the next instruction. */
void asm_land(uint8_t *end);
void asm_land_far(uint8_t *end);

void asm_branch(Opcode op, const uint8_t *target);

#endif
