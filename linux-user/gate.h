/*
 * Gates: guest addresses whose block starts with code of ours
 *
 * All of this needs mmap_lock, which translation holds.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATE_H
#define LINUX_USER_GATE_H

#include "exec/vaddr.h"

typedef struct LidFunction LidFunction;
typedef struct LidModule LidModule;

typedef enum GateKind {
    GATE_NONE,
    GATE_FUNCTION,          /* calls @function */
    GATE_PLT,               /* the same, if @target's word is its entry */
    GATE_RESOLVER,          /* an IFUNC, whose result gets a gate */
    GATE_RESOLVER_RETURN,
    GATE_CALLBACK_RETURN,
    GATE_CLOSURE,           /* jumps to @target, which it stands for */
    GATE_HEAP,              /* calls the host's @target on host memory */
} GateKind;

typedef struct Gate {
    GateKind kind;
    LidFunction *function;
    vaddr target;
} Gate;

Gate gate_at(vaddr pc);
bool gate_is_at(vaddr pc);

/* For an address that has no translated code yet. */
void gate_add(vaddr pc, Gate gate);

/* The IFUNC at @resolver has chosen @pc. */
void gate_add_resolved(vaddr resolver, vaddr pc);

/* Removes the gates in a range, and any others that lead into @module. */
void gate_remove(vaddr start, vaddr end, const LidModule *module);

/* Has the gates of one kind translated again. */
void gate_retranslate(GateKind kind);

#endif
