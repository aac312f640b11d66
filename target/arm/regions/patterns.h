/*
 * The instructions that regions translate
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_PATTERNS_H
#define TARGET_ARM_REGIONS_PATTERNS_H

typedef enum Needs {
    NEEDS_NOTHING,
    NEEDS_LSE,
    NEEDS_RCPC,
    NEEDS_CRC,
    NEEDS_AES,
    NEEDS_PMULL,
    NEEDS_SHA,
    NEEDS_DOT,
    NEEDS_NO_PAUTH,
    NEEDS_HOST_FLOAT,
} Needs;

/* With one of the above, and a Flow. */
enum {
    NEEDS_MASK = 15,
    FLOW_SHIFT = 4,
    READS_FLAGS = 1 << 8,
    SETS_FLAGS = 1 << 9,
    /* Its emitter may refuse it, or uses vector registers. */
    ON_TRIAL = 1 << 10,
};

#define FLOW(flow) (FLOW_##flow << FLOW_SHIFT)

typedef struct Pattern {
    /* From bit 31 down. A letter or a dot matches either value. */
    const char *bits;
    void (*emit)(void);         /* NULL to keep these from later rows */
    unsigned traits;
    uint32_t argument;          /* for the emitter */
} Pattern;

/* Each ends with an empty row. The first match counts. */
extern const Pattern branch_patterns[], arithmetic_patterns[], bit_patterns[],
    memory_patterns[], atomic_patterns[], system_patterns[];
/* These are all on trial. */
extern const Pattern vector_memory_patterns[], vector_move_patterns[],
    vector_integer_patterns[], vector_widening_patterns[],
    vector_shift_patterns[], float_patterns[], conversion_patterns[],
    crypto_patterns[];

/* Only meaningful for a direct branch or call. */
static inline int64_t branch_distance(uint32_t word)
{
    return 4 * (int64_t)(!(word & 3 << 29) ? sextract32(word, 0, 26) :
                         extract32(word, 25, 6) == 0x1b
                         ? sextract32(word, 5, 14) : sextract32(word, 5, 19));
}

/* Returns NULL if there is none. */
const Pattern *find_pattern(uint32_t word);

#endif
