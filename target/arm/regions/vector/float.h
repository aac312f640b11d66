/*
 * The shape of a floating-point instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_VECTOR_FLOAT_H
#define TARGET_ARM_REGIONS_VECTOR_FLOAT_H

#include "target/arm/regions/vector/lanes.h"

#define IS_DOUBLE bit(22)
#define FLOAT_SIZE (MO_32 + IS_DOUBLE)

/* The predicates of CMPPS. Only the orderings signal for a quiet NaN. */
enum {
    IF_EQUAL = 0,
    IF_UNORDERED = 3,
    IF_EQUAL_OR_UNORDERED = 8,
    IF_AT_LEAST = 13,
    IF_GREATER = 14,
};

#define FLOAT(bits, emit, argument) { bits, emit, NEEDS_HOST_FLOAT, argument }

static inline Opcode scalar_prefix(void)
{
    return IS_DOUBLE ? OP_F2 : OP_F3;
}

static inline Opcode packed_prefix(void)
{
    return IS_DOUBLE ? OP_66 : 0;
}

static inline uint64_t smallest_normal(int size)
{
    return BIT_ULL(size == MO_64 ? 52 : size == MO_32 ? 23 : 10);
}

/* With FPCR.FZ, has TCG replay the instruction if @value has a denormal. */
void emit_refuse_denormals(Operand value, int size);
/* Lanes that the instruction ignores repeat the others, to raise no flag. */
Reg lanes_in_use(Operand from);
/* Both of those. */
Reg float_operand(Operand from);
/* Writes the destination, as wide as the instruction is. */
void set_float(Reg value);

#endif
