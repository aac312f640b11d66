/*
 * The parts of an x86-64 instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_X86_64_REGIONS_ENCODING_H
#define TCG_X86_64_REGIONS_ENCODING_H

/* The number of a general or a vector register. */
typedef int8_t Reg;

#define NO_REG (-1)
/* As a base: the end of the instruction. */
#define FROM_RIP (-2)

/* The opcode's last byte, and all that comes before it but REX.RXB. */
typedef uint32_t Opcode;

enum {
    OP_0F = 1 << 8,
    OP_0F38 = 2 << 8,
    OP_0F3A = 3 << 8,
    OP_MAP = 3 << 8,
    OP_66 = 1 << 10,
    OP_67 = 1 << 11,
    OP_F2 = 1 << 12,
    OP_F3 = 1 << 13,
    OP_LOCK = 1 << 14,
    OP_REX = 1 << 15,
    OP_W = 1 << 16,
    OP_VEX = 1 << 17,
    OP_VEX_L = 1 << 18,
};

#define OP_VVVV_SHIFT 20

/* What ModRM's last field selects. */
typedef struct Operand {
    int32_t offset;
    Reg base, index;
    uint8_t shift;
    bool is_register;           /* it is @base itself */
} Operand;

#endif
