/*
 * What the parts of the AArch64 code generator share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_EMITTER_H
#define TARGET_I386_REGIONS_AARCH64_EMITTER_H

#include "target/i386/flags.h"
#include "target/i386/regions/region.h"
#include "tcg/aarch64/conventions.h"

typedef unsigned Reg;

enum { NZCV = 29, LR = 30, ZR = 31 };

#define A64_B 0x14000000
#define OWN_EXIT_SIZE 4

/* The guest's flags: a recipe, and a part that overrides some of them. */
typedef union Flags {
    uint64_t word;
    struct {
        uint64_t replay : 4, op : 6, combine : 3, a : 5, b : 5, c : 5;
        int64_t imm : 13;
        uint64_t part : 3, part_size : 2, part_reg : 5, bit : 6;
    };
} Flags;

static inline uint32_t recipe_word(Flags flags)
{
    return flags.op | flags.combine << R_RECIPE_COMBINE_SHIFT;
}

static inline uint32_t part_word(Flags flags)
{
    return flags.part | flags.part_size << R_PART_SIZE_SHIFT |
           flags.bit << R_PART_BIT_SHIFT;
}

void note_misaligned_access(vaddr pc);

#endif
