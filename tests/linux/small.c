/*
 * A 32-bit program that prints its processor's signature, and executes argv[1]
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

enum { EXIT = 1, WRITE = 4, EXECVE = 11 };

static int call(int number, long first, long second, long third)
{
    asm volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second),
                 "d"(third) : "memory");
    return number;
}

static void __attribute__((used)) run(long *stack)
{
    char **argv = (char **)stack + 1, text[9];
    unsigned signature, unused;

    __cpuid(1, signature, unused, unused, unused);
    for (int i = 0; i < 8; i++) {
        text[i] = "0123456789abcdef"[signature >> (28 - 4 * i) & 15];
    }
    text[8] = '\n';
    call(WRITE, 1, (long)text, sizeof(text));
    call(EXECVE, (long)argv[1], (long)(argv + 1), (long)(argv + stack[0] + 1));
    call(EXIT, 32, 0, 0);
}

asm(".globl _start\n_start: push %esp\ncall run");
