/*
 * Rewrites one function of a page at a time, and calls them all.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define FUNCTIONS 100

static char (*code)[8];

static void emit(int n, int value)
{
    memcpy(code[n], "\xb8....\xc3", 6);     /* mov $value, %eax; ret */
    memcpy(code[n] + 1, &value, 4);
}

int main(int argc, char **argv)
{
    int protects = !strcmp(argv[1], "protected"), sum = 0;

    code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int n = 0; n < FUNCTIONS; n++) {
        emit(n, 0);
    }
    for (int round = 0; round < FUNCTIONS; round++) {
        if (protects) {
            mprotect(code, 4096, PROT_READ | PROT_WRITE);
        }
        emit(round, round);
        if (protects) {
            mprotect(code, 4096, PROT_READ | PROT_EXEC);
        }
        for (int n = 0; n < FUNCTIONS; n++) {
            sum += ((int (*)(void))code[n])();
        }
    }
    printf("%d\n", sum);
    return 0;
}
