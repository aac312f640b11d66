/*
 * What one build of a library has for a trait
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_TRAIT_VALUES_H
#define LID_JUDGE_TRAIT_VALUES_H

#include "lid/judge/judge.h"

typedef struct LidBuild {
    const LidElf *elf;
    const char *path;           /* NULL if unknown */
    /* One is set: the host's functions are called, the guest's evaluated. */
    void *handle;
    LidEvaluate *evaluate;
    const LidElf *guest;        /* for the host: what it is compared with */
} LidBuild;

#define LID_FOREACH_TERM(term, file, trait)                                 \
    for (const LidTerm *term = &(file)->terms[(trait)->first_term];         \
         term < &(file)->terms[(trait)->first_term + (trait)->term_count];  \
         term++)

const LidTerm *lid_trait_term(const LidFile *file, const LidTrait *trait,
                              LidTermKind kind);

/* Returns the values, as strings, or NULL if a function cannot be evaluated. */
GPtrArray *lid_trait_values(const LidFile *file, const LidTrait *trait,
                            const LidBuild *build);

/* Whether [only] and [ignore] let a value count. */
bool lid_trait_keeps(const LidFile *file, const LidTrait *trait,
                     const char *value);

/* The string that an evaluated function's result points to, or NULL. */
const char *lid_evaluated_string(const LidElf *elf, uint64_t result);

/* The oldest (@sign -1) or newest (1) of its symbol versions like @version. */
const char *lid_extreme_version(const LidElf *elf, const char *version,
                                int sign);

#endif
