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

#ifdef __aarch64__
#define PAGE_OF_TOTAL "adrp x1, total;"
#define TOTAL "[x1, :lo12:total];"

FUNCTION("tally_add",
         "hint #25; stp x29, x30, [sp, -32]!;"          /* paciasp; 8 bytes */
         "mov x29, sp; str x19, [sp, 16]; mov x19, x0;" /* 20 */
         PAGE_OF_TOTAL "ldr x0," TOTAL "add x0, x0, x19; str x0," TOTAL
         "ldr x19, [sp, 16]; ldp x29, x30, [sp], 32; hint #29; ret");
FUNCTION("tally_add_twice",
         "add x0, x0, x0; cbz x0, 1f;" PAGE_OF_TOTAL    /* 12 */
         "ldr x2," TOTAL "add x2, x2, x0; str x2," TOTAL
         "1:" PAGE_OF_TOTAL "ldr x0," TOTAL "ret");
FUNCTION("tally_add_one", "mov x0, 1; b tally_add");
FUNCTION("tally_total", PAGE_OF_TOTAL "ldr x0," TOTAL "ret");
#else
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
#endif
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
