/*
 * The parts of guest.c whose instructions matter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef ANSWER
#define ANSWER "1111"
#endif

/* Alone on its page, and reached by a direct call from another. */
int answer(void);
asm(".text; .balign 4096; .globl answer;"
    "answer: mov $" ANSWER ", %eax; ret; .balign 4096");

/* Faults in the middle of a block, with a register and the carry flag set. */
int fault_inside(int *address);
extern char faulting_load[];
asm("fault_inside: mov $41, %eax; inc %eax; cmp $43, %eax;"
    "faulting_load: mov (%rdi), %edx; xor %edx, %edx; ret");
