/*
 * Modules: the guest's ELF objects, as the runtime knows them
 *
 * All of this needs the lock, except where it says otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_OBJECT_MODULE_H
#define LID_OBJECT_MODULE_H

#include "lid/object/function.h"

typedef struct LidMirror LidMirror;

typedef struct LidModule {
    const LidElf *elf;
    uintptr_t bias;
    const LidDescription *description;  /* NULL if no LID has it */
    char *directory;                    /* of its file, if it is described */
    LidUsage *usage;
    bool cannot_cancel;                 /* known to lack pthread_cancel */

    /* The rest is for a native library. */
    LidVerdict *verdict;
    bool has_run;                       /* or is about to */
    LidFunction *functions;             /* each needs a gate at its @guest */
    size_t function_count;
    GHashTable *by_host;                /* the same, made when first needed */
    LidMirror *mirrors;                 /* a list, fixed once it has run */
    /* If set, the set-up that needs the guest's later libraries is to do. */
    void (*finish_binding)(struct LidModule *module);
} LidModule;

/* In the order of loading. */
GPtrArray *lid_modules(void);

/* The bridges that serve @module's calls, or NULL. They may be its group's. */
const LidBridges *lid_module_bridges(const LidModule *module);

/* Returns the first definition in the guest, or 0. Takes the lock itself. */
uintptr_t lid_guest_symbol(const char *name);

#endif
