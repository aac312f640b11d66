/*
 * Finding what replaces a function of the host's C library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_BIND_REPLACEMENTS_H
#define LID_BIND_REPLACEMENTS_H

#include "lid/elf/elf.h"
#include "lid/libc/imports.h"

/* These return 0 for a symbol that stays as it is. They need the lock. */
void *lid_libc_function(const LidElfImport *import, bool own_threads);
uintptr_t lid_libc_variable(const char *name);

/* Whether the guest does the work of @name for every library. */
bool lid_libc_avoids_host(const char *name);

/* Returns an interposed function that the host's @elf would miss, or NULL. */
const char *lid_missed_interposer(const LidElf *elf);

/* The one table that needs to load libraries itself. */
extern const LidImport lid_loader_imports[];

#endif
