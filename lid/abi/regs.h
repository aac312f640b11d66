/*
 * A register image: one call's arguments or results, in any ABI
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_ABI_REGS_H
#define LID_ABI_REGS_H

#define LID_REGS_GPR    0
#define LID_REGS_FPR    72
#define LID_REGS_STACK  136
#define LID_REGS_SLOTS  144
#define LID_REGS_SIZE   160

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

#define LID_MAX_GPRS 8
#define LID_FPRS 8

/* QEMU's build zeroes every local, which the call paths cannot afford. */
#if __has_attribute(uninitialized)
#define LID_UNINITIALIZED __attribute__((uninitialized))
#else
#define LID_UNINITIALIZED
#endif

/* Registers are numbered in the order that arguments, or results, take them. */
typedef struct LidRegs {
    uint64_t gpr[LID_MAX_GPRS + 1];     /* AArch64's result pointer is last */
    uint64_t fpr[LID_FPRS];             /* the low 64 bits */
    uint64_t *stack;
    size_t slots;                       /* to copy; unknown to a callee */
    uint64_t padding;
} LidRegs;

_Static_assert(offsetof(LidRegs, fpr) == LID_REGS_FPR &&
               offsetof(LidRegs, stack) == LID_REGS_STACK &&
               offsetof(LidRegs, slots) == LID_REGS_SLOTS &&
               sizeof(LidRegs) == LID_REGS_SIZE, "offsets for assembly");
#endif

#endif
