/*
 * Leaf calls that fault
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATES_LEAF_H
#define LINUX_USER_GATES_LEAF_H

#include "cpu.h"

/* The rest of guest_abandon_leaf(), once the guest's registers are in @env. */
bool leaf_abandon(CPUArchState *env);

#endif
