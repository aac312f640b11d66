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
FIELD(RECIPE, COMBINE, 6, 3)
FIELD(RECIPE, B_IS_IMMEDIATE, 9, 1)
FIELD(RECIPE, IMMEDIATE, 10, 19)
/* The FlagClasses that env->cc_parts gives instead. Only regions set these. */
FIELD(RECIPE, PARTS, 29, 3)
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
    /* Only regions use these. */
    COMBINE_MINUEND,        /* A, which is B less the subtrahend */
    COMBINE_SHIFT,          /* A shifted by B, which is not 0 */
    COMBINE_SHIFT_SIGNED,
    COMBINE_FCMP,           /* A is AArch64's NZCV, after such a comparison */
} Combine;

/* Instructions that set only some flags set whole classes of them. */
typedef enum FlagClass {
    CLASS_CARRY = 1,
    CLASS_OVERFLOW = 2,
    CLASS_REST = 4,
    ALL_CLASSES = 7,
} FlagClass;

/* X86FlagPart.kind says how its value gives flags. */
FIELD(PART, KIND, 0, 3)
FIELD(PART, SIZE, 3, 2)
FIELD(PART, BIT, 5, 6)

typedef enum PartKind {
    PART_NONE,
    PART_INC,       /* the value is the result */
    PART_DEC,
    PART_ROL,
    PART_ROR,
    PART_BIT,       /* CF is a bit of the value */
    PART_NOT_BIT,
} PartKind;

static inline FlagClass part_classes(PartKind kind)
{
    return kind == PART_NONE ? 0 :
           kind <= PART_DEC ? CLASS_OVERFLOW | CLASS_REST :
           kind == PART_BIT || kind == PART_NOT_BIT ? CLASS_CARRY :
           CLASS_CARRY | CLASS_OVERFLOW;
}

CCOp flags_follow_rare_recipe(uint32_t recipe, target_ulong *a,
                              target_ulong *b);

/* Turns A and B into cc_dst and cc_src, and returns the plain CCOp. */
static inline CCOp flags_follow_recipe(uint32_t recipe, target_ulong *a,
                                       target_ulong *b)
{
    Combine combine = FIELD_EX32(recipe, RECIPE, COMBINE);

    if (FIELD_EX32(recipe, RECIPE, B_IS_IMMEDIATE)) {
        *b = FIELD_SEX32(recipe, RECIPE, IMMEDIATE);
    }
    if (combine > COMBINE_AND || FIELD_EX32(recipe, RECIPE, PARTS)) {
        return flags_follow_rare_recipe(recipe, a, b);
    }
    if (combine == COMBINE_SUB) {
        *a -= *b;
    } else if (combine == COMBINE_AND) {
        *a &= *b;
    }
    return FIELD_EX32(recipe, RECIPE, OP);
}

/* Above the recipe, unwind data says what is yet to be added to RSP. */
FIELD(UNWIND, SP_LAG, 42, 22)

/* Applies the second word of an instruction's unwind data. */
void apply_unwind_word(CPUX86State *env, const TranslationBlock *tb,
                       uint64_t word);
/* The same for a row of a region. Each host has its own. */
void region_restore_state(CPUX86State *env, const TranslationBlock *tb,
                          uint64_t state);

#endif
