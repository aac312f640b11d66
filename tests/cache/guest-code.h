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

/* Faults in the middle of a block, with a register and the carry flag set. */
int fault_inside(int *address);
extern char faulting_load[];

#ifdef __x86_64__
asm(".text; .balign 4096; .globl answer;"
    "answer: mov $" ANSWER ", %eax; ret; .balign 4096");
asm("fault_inside: mov $41, %eax; inc %eax; cmp $43, %eax;"
    "faulting_load: mov (%rdi), %edx; xor %edx, %edx; ret");

/* Clearing this byte makes the answer 1024. */
#define ANSWER_BYTE 1

#define PC(context) (context).gregs[REG_RIP]
#define SUM(context) (context).gregs[REG_RAX]
#define CARRY(context) ((context).gregs[REG_EFL] & 1)
#define ADDRESS(context) (context).gregs[REG_RDI]
#else
asm(".text; .balign 4096; .globl answer;"
    "answer: mov w1, 0x1000; mov w0, " ANSWER "; mov w2, 1024;"
    "cmp w1, 0x1000; csel w0, w0, w2, eq; ret; .balign 4096");
asm(".globl faulting_load;"
    "fault_inside: mov w1, 41; add w1, w1, 1; cmp w1, 42;"
    "faulting_load: ldr w2, [x0]; adds w0, w1, 0; ret");

#define ANSWER_BYTE 2

#define PC(context) (context).pc
#define SUM(context) (context).regs[1]
#define CARRY(context) ((context).pstate >> 29 & 1)
#define ADDRESS(context) (context).regs[0]
#endif
