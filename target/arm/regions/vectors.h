/*
 * The guest's vector registers
 *
 * The most used of a region have a home in the host's, where they are loaded
 * when first read, and from where they are stored when the region is left. An
 * instruction writes its result last, because it may be one of the operands.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_VECTORS_H
#define TARGET_ARM_REGIONS_VECTORS_H

#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vector-opcodes.h"

/* The host's first registers last for one instruction; the rest are homes. */
#define VECTOR_TEMPS 6
#define VECTOR_HOMES 10

static inline Reg vector_home(uint32_t homed, int n)
{
    return VECTOR_TEMPS + ctpop32(homed & (BIT(n) - 1));
}

void choose_vector_homes(const Region *region);
void emit_load_vectors(uint32_t set);
void emit_store_vectors(uint32_t set);
/* After the region's code. Returns false once there is none left. */
bool emit_next_constant(void);

Reg v_temp(void);
/* Gives back @temp, and all that were taken after it. */
void v_release(Reg temp);
Reg v_zero(void);
Operand v_constant(uint64_t low, uint64_t high);
/* @value in each lane of 1 << @size bytes. */
Operand v_repeated(int size, uint64_t value);

/* Register numbers wrap around. */
Operand v(int n);
Reg v_reg(int n);
/* Where the last step may put register @d. */
Reg v_result(int d);
void v_set(int d, Reg value);
/* Takes the low 1 << @size bytes, and clears the rest. */
void v_set_low(int d, Reg value, int size);

/* @a is 0 for an instruction that has one source. */
void vop(Opcode op, Reg result, Reg a, Operand b);
void vop_imm(Opcode op, Reg result, Reg a, Operand b, int immediate);

static inline void v_move(Reg to, Operand from)
{
    if (!is_reg(from, to)) {
        vop(MOVDQU, to, 0, from);
    }
}

#endif
