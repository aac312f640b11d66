/*
 * Gates: guest addresses whose block starts with code of ours
 *
 * All of this needs mmap_lock, which translation holds.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_GATE_H
#define LINUX_USER_PASSTHROUGH_GATE_H

#include "exec/vaddr.h"

typedef struct GuestObject GuestObject;
typedef struct LidFunction LidFunction;
typedef struct LidModule LidModule;

typedef enum GateKind {
    GATE_NONE,
    GATE_FUNCTION,          /* calls @function */
    GATE_PLT,               /* the same, if @target's word is its entry */
    GATE_RESOLVER,          /* an IFUNC, whose result gets a gate */
    GATE_RESOLVER_RETURN,
    GATE_CALLBACK_RETURN,
    GATE_LEAF_RETRY,        /* makes a full call of a leaf that has faulted */
    GATE_CLOSURE,           /* jumps to @target, which it stands for */
    GATE_HEAP,              /* calls the host's @target on host memory */
    /* For these, see hook.c. */
    GATE_TRAMPOLINE,        /* stored for a copy of a gated function's start */
    GATE_PAST_PROLOGUE,     /* undoes @function's prologue, and calls it */
    GATE_STRAY,             /* stops the program, which is inside @function */
} GateKind;

typedef struct Gate {
    GateKind kind;
    LidFunction *function;
    vaddr target;
} Gate;

Gate gate_at(vaddr pc);
bool gate_is_at(vaddr pc);
/* Much cheaper, but may miss a PLT entry, which works without its gate. */
bool gate_is_known_at(vaddr pc);

/* Calls @visit for the gates in @object, until it returns true. */
bool gate_find(const GuestObject *object,
               bool (*visit)(vaddr pc, Gate gate, void *opaque), void *opaque);

/* For an address that has no translated code yet. */
void gate_add(vaddr pc, Gate gate);

/* The IFUNC at @resolver has chosen @pc. */
void gate_add_resolved(vaddr resolver, vaddr pc);

/* Removes the gates in a range, and any others that lead into @module. */
void gate_remove(vaddr start, vaddr end, const LidModule *module);

/* Has the gates of one kind translated again. */
void gate_retranslate(GateKind kind);

/* The same for those that are in @object or lead into it. */
void gate_retranslate_object(const GuestObject *object);

#endif
