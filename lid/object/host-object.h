/*
 * The shared objects in the host's half of the process
 *
 * All of this needs the lock, except where it says otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_OBJECT_HOST_OBJECT_H
#define LID_OBJECT_HOST_OBJECT_H

#include <link.h>
#include "lid/object/module.h"

typedef struct LidHostObject {
    uintptr_t bias, text_start, text_end;
    char *path;
    /* NULL for the emulator's own objects, which are never changed. */
    LidElf *elf;
    LidModule *module;          /* the guest's library that it serves */
    bool own_threads;
    bool linked, finalized;
    unsigned seen;
    GArray *undo;               /* slots that point into @module */
    struct LidHostObject *next;
} LidHostObject;

/* Records are reused but never freed, so signal handlers may read them. */
extern LidHostObject *lid_host_objects;

/* Whether the guest may have met memory or code of the host's. */
extern bool lid_host_is_visible;

/* Returns an unused record, which is in the list. */
LidHostObject *lid_host_object_new(void);

/* Needs no lock. */
LidHostObject *lid_host_object_at(uintptr_t pc);

/*
 * Whether @pc, within a call of @function, is in a native library or in code
 * that one has generated. Signal-safe.
 */
bool lid_is_library_code(const LidFunction *function, uintptr_t pc);

/* Stores words in an object, under RELRO too, between these two. */
void lid_host_unprotect(const LidHostObject *object);
void lid_host_protect(const LidHostObject *object);

#endif
