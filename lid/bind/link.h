/*
 * Rewriting a host library's imports, so that it sees the guest's world
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_BIND_LINK_H
#define LID_BIND_LINK_H

#include "lid/object/host-object.h"

/* At once: the C library's functions. */
void lid_link_libc(LidHostObject *object);

/* If set, that ends with this. */
extern void (*lid_link_observer)(LidHostObject *object);

/* Later: what needs the guest's other libraries. */
void lid_module_link(LidModule *module);

/* Takes back what lid_module_link() pointed into the guest's library. */
void lid_link_undo(LidHostObject *object);

#endif
