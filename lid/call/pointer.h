/*
 * Function pointers that cross between guest and host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_POINTER_H
#define LID_CALL_POINTER_H

#include "lid/call/closure.h"

/*
 * Each returns a pointer that the other side can call quickly, with the
 * signature @stub. Whatever is not code, such as a sentinel, stays as it is,
 * and a pointer that comes back is the original again.
 */
uintptr_t lid_pointer_to_host(uintptr_t guest, const LidFile *file,
                              uint32_t stub);
uintptr_t lid_pointer_to_guest(uintptr_t host, const LidFile *file,
                               uint32_t stub);

/* Returns a copy of the guest's struct whose function pointers are closures. */
uintptr_t lid_shadow(uintptr_t guest, const LidFile *file, uint32_t shadow);

/* Returns a function that calls whatever the guest's @slot then holds. */
void *lid_pointer_through_slot(uintptr_t slot, const LidPlan *plan);

/* Gates have come or gone. Needs the lock. */
void lid_pointers_invalidate(void);

/* The host has jumped to guest code, and faulted. Called from assembly. */
void lid_untyped_callback(uintptr_t guest, LidRegs *regs);

#endif
