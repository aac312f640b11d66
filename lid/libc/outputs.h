/*
 * The caller's memory that the kernel writes to in the C library's functions
 *
 * A store into a page that is protected for its translated code faults, and
 * goes on. A system call would fail instead, perhaps having consumed data.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_LIBC_OUTPUTS_H
#define LID_LIBC_OUTPUTS_H

#include "lid/abi/abi.h"

typedef struct LidOutputs {
    const char *name;
    const char *arguments;      /* a letter for each; see outputs.c */
} LidOutputs;

/* It ends with an entry that has no name. */
extern const LidOutputs lid_outputs[];

/* Makes the outputs of the host's call in @regs writable. */
void lid_outputs_allow(const char *arguments, const LidRegs *regs);

#endif
