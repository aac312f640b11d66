/*
 * What is known at a point in a region's code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_STATE_H
#define TARGET_I386_REGIONS_AARCH64_STATE_H

#include "target/i386/regions/aarch64/assembler.h"

/* The registers that hold none of the guest's. */
enum {
    SUM = 0,                    /* the last base plus index */
    ANCHOR = 1,                 /* two constants, such as addresses */
    ANCHOR_COUNT = 2,
    SPARES = 0xf8,              /* X3 to X7, which flags may name */
    FLAGS_A = 6, FLAGS_B = 7, RECIPE = 18,
    T0 = 16, T1 = 17,           /* for a few instructions */
    ADDRESS = LR,
    ENV = 19,
    GUEST_REGISTERS = 0x0ff0ff00,
};

/* Flags have these in place of a register's number. */
enum { UNUSED = 0, CONSTANT = 1, NZCV = 29 };

/*
 * The guest's flags: a recipe, and a part that overrides some of them. This is
 * also a row's unwind data. All zero means that nothing will look at them.
 */
typedef union Flags {
    uint64_t word;
    struct {
        uint64_t replay:4, op:6, combine:3, a:5, b:5, c:5;
        int64_t constant:13;
        uint64_t part:3, part_size:2, part_reg:5, bit:6;
    };
} Flags;

#define SETTLED_FLAGS \
    ((Flags) { .op = CC_OP_DYNAMIC, .a = FLAGS_A, .b = FLAGS_B })

static inline bool flags_take_constant(int64_t value)
{
    return value == sextract64(value, 0, 13);
}

static inline uint32_t recipe_word(Flags flags)
{
    return flags.op | flags.combine << R_RECIPE_COMBINE_SHIFT;
}

static inline uint32_t part_word(Flags flags)
{
    return flags.part | flags.part_size << R_PART_SIZE_SHIFT |
           flags.bit << R_PART_BIT_SHIFT;
}

/* For each FlagCondition, four bits: the Cond that tests it plus one, or 0. */
typedef uint32_t Nzcv;

#define GIVES(condition, cond) ((Nzcv)((cond) + 1) << (condition) * 4)

#define NZCV_OF_SIGNS (GIVES(IF_OVERFLOW, VS) | GIVES(IF_ZERO, EQ) |          \
                       GIVES(IF_SIGN, MI) | GIVES(IF_LESS, LT) |              \
                       GIVES(IF_LESS_OR_EQUAL, LE))
#define NZCV_OF_ADD (NZCV_OF_SIGNS | GIVES(IF_BELOW, CS))
#define NZCV_OF_SUB (NZCV_OF_SIGNS | GIVES(IF_BELOW, CC) |                    \
                     GIVES(IF_BELOW_OR_EQUAL, LS))
#define NZCV_OF_AND (NZCV_OF_ADD | GIVES(IF_BELOW_OR_EQUAL, EQ))

/* Keeps the conditions that have a bit in @conditions. */
Nzcv nzcv_for(Nzcv nzcv, unsigned conditions);
/* A bit for each condition that depends on none of @classes. */
unsigned conditions_without(FlagClass classes);

#define VECTOR_TEMPS 13

/* What saves work, but can always be forgotten. Zero stands for not known. */
typedef struct Facts {
    /* A bit for each register that is zero; or fits a byte, two or four. */
    uint32_t fits[4];
    uint64_t anchors[ANCHOR_COUNT];
    union {
        uint32_t word;
        struct {
            uint8_t base, index, scale;
        };
    } sum;
    /* A bit for each lane that is zero; or fits four bytes, or eight. */
    uint32_t vector_fits[3];
    /* Addresses that are multiples of 16 or 32. See vector-memory.c. */
    uint32_t aligned[4];
    /* What each temporary vector still holds. See vector-registers.c. */
    uint8_t cached[ROUND_UP(VECTOR_TEMPS, 16)];
    uint8_t rdx_is_sign;        /* of RAX, at this size */
} Facts;

typedef struct State {
    Flags flags;
    Nzcv nzcv;
    Facts facts;
} State;

static inline Flags flags_for(Flags flags, FlagClass classes)
{
    const Flags part = { .part = 7, .part_size = 3, .part_reg = 31, .bit = 63 };
    FlagClass in_part = flags.part ? part_classes(flags.part) : 0;

    flags.word &= (classes & ~in_part ? ~part.word : 0) |
                  (classes & in_part ? part.word : 0);
    return flags;
}

void facts_intersect(Facts *facts, const Facts *other);
bool facts_imply(const Facts *facts, const Facts *other);

#endif
