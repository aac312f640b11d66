/*
 * Recognising small pieces of x86-64 code
 *
 * Free of QEMU's headers, because qemu-lid uses it too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_DECODE_H
#define LINUX_USER_X86_64_DECODE_H

#include "lid/verdict.h"

#define X86_PLT_ENTRY_MAX 11

/* For LidJudge: evaluates a function that only returns a constant. */
bool x86_read_constant(const LidElf *elf, uint64_t address,
                       LidConstant *constant);

/* Returns the GOT slot that the PLT entry at @address jumps through, or 0. */
uint64_t x86_plt_slot(const uint8_t code[X86_PLT_ENTRY_MAX], uint64_t address);

#endif
