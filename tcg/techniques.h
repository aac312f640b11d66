/*
 * Switches for the optimisations, so that a miscompile can be bisected.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_TECHNIQUES_H
#define QEMU_LID_TCG_TECHNIQUES_H

/* techniques.c names them. */
typedef enum Technique {
    TECHNIQUE_REGIONS,
    TECHNIQUE_LOOKUP,
    TECHNIQUE_RETURNS,
    TECHNIQUE_CHAINING,
    TECHNIQUE_TRACES,
    TECHNIQUE_REGISTERS,
    TECHNIQUE_INTEGER,
    TECHNIQUE_DEAD_FLAGS,
    TECHNIQUE_FOLDING,
    TECHNIQUE_PEELING,
    TECHNIQUE_BUSY_PAGES,
    TECHNIQUE_SERIAL,
    TECHNIQUE_ORDERING,
    TECHNIQUE_TSO,
    TECHNIQUE_FLOAT,
    TECHNIQUE_AFP,
    TECHNIQUE_VECTOR,
    TECHNIQUE_X87,
    TECHNIQUE_COUNT
} Technique;

/* One bit for each Technique. Fixed before the first translation. */
extern uint32_t techniques_disabled;

static inline bool technique_on(Technique technique)
{
    return !(techniques_disabled & (1u << technique));
}

/* Handles -disable-opt. Exits after "help" or an unknown name. */
void techniques_disable(const char *names);

#endif
