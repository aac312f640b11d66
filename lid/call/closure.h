/*
 * Closures: host function pointers that run a handler of ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_CLOSURE_H
#define LID_CALL_CLOSURE_H

#include "lid/plan/plan.h"

typedef struct LidClosure LidClosure;

struct LidClosure {
    /* First, because lid_closure_entry() calls it. */
    void (*handler)(const LidClosure *closure, LidRegs *regs);
    uintptr_t guest;            /* the function that it stands for, or 0 */
    const LidPlan *plan;
    void *data;
};

/* Returns a new function pointer, which lives for ever. Needs the lock. */
void *lid_closure_new(const LidClosure *closure);

/* Returns the closure that @address runs, or NULL. Needs the lock. */
const LidClosure *lid_closure_at(uintptr_t address);

#endif
