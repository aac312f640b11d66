/*
 * A total, which shows whether all calls reach one copy of the library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include "tally.h"

static long total __attribute__((used));

void *tally_allocate(void)
{
    return malloc(1);
}

#ifdef KNOWN_CODE
/* Hooks need to know where the instructions end. */
#define FUNCTION(name, code) \
    asm(".text; .p2align 5; .globl " name "; .type " name ", @function\n" \
        name ":" code "\n.size " name ", . - " name)

FUNCTION("tally_add",
         "push %rbp; mov %rsp, %rbp;"                   /* 4 bytes */
         "push %rbx; mov %rdi, %rbx; sub $8, %rsp;"     /* 12 */
         ".Ladd: add total(%rip), %rbx;"                /* 19 */
         "mov %rbx, total(%rip); mov %rbx, %rax;"
         "add $8, %rsp; pop %rbx; pop %rbp; ret");
FUNCTION("tally_add_twice",
         "add %rdi, %rdi; je 1f; mov total(%rip), %rax;"        /* 12 */
         "add %rdi, %rax; mov %rax, total(%rip);"
         "1: mov total(%rip), %rax; ret");
FUNCTION("tally_add_one", "mov $1, %edi; jmp tally_add@plt");   /* 10 */
FUNCTION("tally_total", "mov total(%rip), %rax; ret");          /* 8 */
asm(".skip 4096, 0xcc");        /* so that the text has several pages */
#else
long tally_add(long amount)
{
    return total += amount;
}

long tally_add_twice(long amount)
{
    return total += 2 * amount;
}

long tally_add_one(void)
{
    return ++total;
}

long tally_total(void)
{
    return total;
}
#endif
