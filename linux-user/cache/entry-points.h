/*
 * The addresses at which an ELF file's code may be entered
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CACHE_ENTRY_POINTS_H
#define LINUX_USER_CACHE_ENTRY_POINTS_H

#include "lid/elf/elf.h"

/*
 * Returns uint64_t addresses before relocation, in any order and with repeats.
 * They are guesses: a wrong one only costs a translation that nothing runs.
 */
GArray *entry_points_of(const LidElf *elf);

#endif
