/*
 * Switches for the optimisations, so that a miscompile can be bisected.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_TECHNIQUES_H
#define QEMU_LID_TCG_TECHNIQUES_H

#define FOR_EACH_TECHNIQUE(X) \
    X(LOOKUP, "lookup", "find indirect targets in a table") \
    X(RETURNS, "returns", "use the host's return prediction") \
    X(CHAINING, "chaining", "link direct branches across pages") \
    X(TRACES, "traces", "continue blocks past conditional branches") \
    X(REGISTERS, "registers", "keep guest registers in host registers") \
    X(INTEGER, "integer", "emit short code for common integer instructions") \
    X(DEAD_FLAGS, "dead-flags", "drop flags that the next block overwrites") \
    X(SERIAL, "serial", "map installed files shared without barriers") \
    X(ORDERING, "ordering", "order memory with acquire and release") \
    X(FLOAT, "float", "run SSE and AVX floating point on the host's FPU") \
    X(VECTOR, "vector", "run other SSE and AVX instructions inline") \
    /* end */

typedef enum Technique {
#define X(id, name, summary) TECHNIQUE_##id,
    FOR_EACH_TECHNIQUE(X)
#undef X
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
