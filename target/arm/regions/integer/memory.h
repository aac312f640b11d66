/*
 * What plain and atomic accesses share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_INTEGER_MEMORY_H
#define TARGET_ARM_REGIONS_INTEGER_MEMORY_H

#include "target/arm/regions/emitter.h"

/* Turns an opcode for 32 bits into one for 1 << @size bytes. */
static inline Opcode sized(Opcode op, int size)
{
    return size == MO_8 ? (op & ~1) | OP_REX :
           size == MO_16 ? op | OP_66 : op | wide(size == MO_64);
}

void emit_load(int t, Operand address, int size, bool is_signed, bool is_wide);
void emit_store(int t, Operand address, int size);

#endif
