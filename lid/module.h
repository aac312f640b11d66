/*
 * The guest's ELF objects, and which of them have gone native
 *
 * All of this needs the lock, except where it says otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_MODULE_H
#define LID_MODULE_H

#include "lid/function.h"

typedef struct LidModule {
    const LidElf *elf;
    uintptr_t bias;
    const LidDescription *description;  /* NULL if no LID has it */
    LidUsage *usage;
    bool cannot_cancel;                 /* known to lack pthread_cancel */

    /* The rest is for a native library. */
    LidVerdict *verdict;
    LidFunction *functions;             /* each needs a gate at its @guest */
    size_t function_count;
    GHashTable *by_host;                /* the same, made when first needed */
    bool linked;
} LidModule;

typedef struct LidPolicy {
    const LidCatalog *catalog;
    const char *unavailable;            /* why nothing can go native */
    const char *inexact;                /* why [exact] functions cannot */
    bool strict;
    bool (*read_constant)(const LidElf *elf, uint64_t address,
                          LidConstant *constant);
} LidPolicy;

void lid_modules_init(const LidPolicy *policy);

/* The guest has mapped @elf. This decides whether it goes native. */
LidModule *lid_module_new(const LidElf *elf, const char *path, uintptr_t bias);
void lid_module_free(LidModule *module);

/* In the order of loading. */
GPtrArray *lid_modules(void);

/* Finishes the set-up that needs the guest's later libraries. */
void lid_module_link(LidModule *module);

/* Returns the first definition in the guest, or 0. Takes the lock itself. */
uintptr_t lid_guest_symbol(const char *name);

/*
 * Returns the function for a guest's jump to host code, or NULL if @address is
 * not that. One that the LID does not name gets @plan, which may be NULL.
 */
LidFunction *lid_host_function(uintptr_t address, const LidPlan *plan);

/* Host code in this range has gone. */
void lid_host_functions_forget(uintptr_t start, uintptr_t end);

#endif
