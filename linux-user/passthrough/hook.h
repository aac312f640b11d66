/*
 * Code that the program writes over a gated function
 *
 * All of this needs mmap_lock, except where it says otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_HOOK_H
#define LINUX_USER_PASSTHROUGH_HOOK_H

#include "linux-user/passthrough/gate.h"
#include "linux-user/guest/code.h"

typedef struct GuardedGate {
    Gate gate;
    /* Unless it is empty, the gate applies only while memory holds this. */
    GuestCode original;
    GuestPrologue prologue;       /* for GATE_PAST_PROLOGUE */
} GuardedGate;

/* The text of @object may from now on differ from its file. */
void hook_expect(const GuestObject *object);

/* Whether that is so for the function that @gate calls. */
bool hook_may_divert(Gate gate);

/* The gate for a block that starts at @pc. */
GuardedGate hook_gate_at(vaddr pc);

/* Whether the code at @pc, which is running, is @original. Needs no lock. */
bool hook_is_absent(vaddr pc, const uint8_t *original, size_t size);

#endif
