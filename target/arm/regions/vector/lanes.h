/*
 * Steps that several vector instructions share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_VECTOR_LANES_H
#define TARGET_ARM_REGIONS_VECTOR_LANES_H

#include "target/arm/regions/vectors.h"

#define RD bits(0, 5)
#define RN bits(5, 5)
#define RM bits(16, 5)
#define IS_UNSIGNED bit(29)
#define IS_SCALAR bit(28)
/* For a scalar in a vector's encoding, Q is part of the opcode. */
#define IS_FULL (bit(30) && !IS_SCALAR)

/* In a map of bytes, for one that is zero. */
#define NO_BYTE 0x80

static inline uint64_t sign_bit(int size)
{
    return BIT_ULL((8 << size) - 1);
}

static inline Opcode insertion(int size)
{
    return size == MO_8 ? PINSRB : size == MO_16 ? PINSRW :
           PINSRD | wide(size == MO_64);
}

static inline Opcode extraction(int size)
{
    return size == MO_8 ? PEXTRB : size == MO_16 ? PEXTRW :
           PEXTRD | wide(size == MO_64);
}

/* Refuses the instruction if the host has no such opcode. */
Opcode lanewise(Lanewise operation, int size);
/* The usual field. It refuses a vector of one lane. */
int lane_size(void);
/* The same, for an instruction that has no lanes of 64 bits. */
int narrow_lane_size(void);

/* These write the destination, as wide as Q says. */
void set_vector(Reg value);
void set_vector_by(Opcode op, Reg a, Operand b);
/* Takes 8 bytes, for the half that Q says. */
void set_half(Reg value);

/* The others that return a register take a new temporary for it. */
Reg computed(Opcode op, Reg a, Operand b);
Reg broadcast(int n, int size, int index);
/* Rm, or for an instruction "by element" that element in every lane. */
Operand second_operand(int size);
/* The 8 bytes at @half of @from, in lanes twice as wide. */
Reg widened(Operand from, bool half, int size, bool is_unsigned);
/* Byte i is byte map[i] % 16 of source map[i] / 16. Takes two temporaries. */
Reg permuted(const Operand *sources, const uint8_t *map);
/* The even and the odd lanes of Rn and then Rm. */
void emit_unzip(int size, Reg *even, Reg *odd);

void emit_lane_shift(int kind, int size, Reg result, Reg from, int count);
void emit_byte_shift(int kind, Reg result, Reg from, int count);
/* Sets FPSR.QC if the two differ. It changes @a. */
void emit_note_saturation(Reg a, Reg b, bool is_full);

typedef enum Narrowing {
    TRUNCATE,
    SATURATE_SIGNED,
    SATURATE_UNSIGNED,
    SATURATE_SIGNED_TO_UNSIGNED,
} Narrowing;

/* Sets half of the destination, in lanes of @size. Takes two temporaries. */
void emit_narrow(Reg from, int size, Narrowing how);

#endif
