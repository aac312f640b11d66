/*
 * Gates: guest addresses whose block starts with code of ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATE_H
#define LINUX_USER_GATE_H

#include "exec/vaddr.h"

/* Needs mmap_lock, which translation holds. */
bool gate_is_at(vaddr pc);

#endif
