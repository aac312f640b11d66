/*
 * Flags that are described rather than computed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TARGET_I386_FLAGS_H
#define QEMU_LID_TARGET_I386_FLAGS_H

#include "hw/registerfields.h"

/*
 * QEMU keeps the last result in cc_dst and an operand in cc_src. A recipe
 * says how to get those two from operands A and B, which spares generated
 * code the work. A plain CCOp is a recipe too: A is cc_dst and B is cc_src.
 *
 * Unwind data holds a recipe. env->cc_op holds one that names no register.
 */
FIELD(RECIPE, OP, 0, 6)
FIELD(RECIPE, COMBINE, 6, 2)
FIELD(RECIPE, B_IS_IMMEDIATE, 8, 1)
FIELD(RECIPE, IMMEDIATE, 9, 23)
/* A guest register's number plus one, or 0 for cc_dst and cc_src. */
FIELD(RECIPE, A_REG, 32, 5)
FIELD(RECIPE, B_REG, 37, 5)

/* In place of an operation: the rest of the unwind data is a region's own. */
#define RECIPE_OF_REGION R_RECIPE_OP_MASK

QEMU_BUILD_BUG_ON((int)CC_OP_DYNAMIC >= RECIPE_OF_REGION);

/* What the result is. */
typedef enum Combine {
    COMBINE_A,
    COMBINE_SUB,    /* A - B */
    COMBINE_AND,    /* A & B */
    COMBINE_IMUL,   /* A * B, of 32 or 64 bits */
} Combine;

/* Turns A and B into cc_dst and cc_src, and returns the plain CCOp. */
static inline CCOp flags_follow_recipe(uint32_t recipe, target_ulong *a,
                                       target_ulong *b)
{
    CCOp op = FIELD_EX32(recipe, RECIPE, OP);
    int64_t product;
    int32_t product32;

    if (FIELD_EX32(recipe, RECIPE, B_IS_IMMEDIATE)) {
        *b = FIELD_SEX32(recipe, RECIPE, IMMEDIATE);
    }
    switch (FIELD_EX32(recipe, RECIPE, COMBINE)) {
    case COMBINE_SUB:
        *a -= *b;
        break;
    case COMBINE_AND:
        *a &= *b;
        break;
    case COMBINE_IMUL:
        if (op == CC_OP_MULQ) {
            *b = smul64_overflow(*a, *b, &product);
            *a = product;
        } else {
            *b = smul32_overflow(*a, *b, &product32);
            *a = product32;
        }
        break;
    }
    return op;
}

/* Above the recipe, unwind data says what is yet to be added to RSP. */
FIELD(UNWIND, SP_LAG, 42, 22)

/* Applies the second word of an instruction's unwind data. */
void apply_unwind_word(CPUX86State *env, const TranslationBlock *tb,
                       uint64_t word);

#endif
