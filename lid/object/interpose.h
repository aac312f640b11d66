/*
 * Functions that the program, or what it preloads, defines in a library's place
 *
 * All of this needs the lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_OBJECT_INTERPOSE_H
#define LID_OBJECT_INTERPOSE_H

#include "lid/object/module.h"

/* Whether the guest has a function of its own in place of the C library's. */
bool lid_libc_is_interposed(const char *name);

/*
 * Returns the GOT slot through which @module calls its own function @name, if
 * the guest's loader may bind that elsewhere; otherwise 0.
 */
uintptr_t lid_interposed_slot(const LidModule *module, const char *name);

#endif
