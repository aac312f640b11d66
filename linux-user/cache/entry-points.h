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

/*
 * What the sections of instructions span, if the file says: an executable
 * segment may hold constants too.
 */
typedef struct CodeRange {
    uint64_t start, end;
} CodeRange;

CodeRange code_range_of(const LidElf *elf);

/* Whether an instruction may start at @address. */
bool code_range_holds(CodeRange range, uint64_t address);

#endif
