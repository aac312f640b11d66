/*
 * Binding the guest's libraries to the host's copies
 *
 * All of this needs the lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_BIND_BIND_H
#define LID_BIND_BIND_H

#include "lid/object/module.h"

typedef struct LidPolicy {
    const LidCatalog *catalog;
    const char *unavailable;            /* why nothing can go native */
    const char *inexact;                /* why [exact] functions cannot */
    bool strict;
    LidJudge judge;                     /* but for how it opens libraries */
} LidPolicy;

void lid_bind_init(const LidPolicy *policy);

/* From now on, only the rest of a native group goes native. */
void lid_bind_no_more(const char *reason);

/* The guest has mapped @elf. This decides whether it goes native. */
LidModule *lid_bind(const LidElf *elf, const char *path, uintptr_t bias);
void lid_unbind(LidModule *module);

#endif
