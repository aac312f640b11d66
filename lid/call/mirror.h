/*
 * Variables that hold a function pointer, of which each side has a copy
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_MIRROR_H
#define LID_CALL_MIRROR_H

#include "lid/object/module.h"

/* These two need the lock. */
void lid_mirror_add(LidModule *module, const LidMatch *match, uintptr_t guest);

/* Gives the host's copies their first values back. */
void lid_mirrors_remove(LidModule *module);

/* Carries a change of either copy over to the other. */
void lid_mirrors_update(const LidModule *module);

#endif
