/*
 * Round trips into a library and back, and the memory that many of them use.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "kernel.h"
#include "libbench.h"

#define CALLS 20000

static double brk_calls(void)
{
    for (int i = 0; i < CALLS; i++) {
        syscall(SYS_brk, 0);
    }
    return 0;
}

static double leaf_calls(void)
{
    long n = 0;

    for (int i = 0; i < CALLS; i++) {
        n = leaf_next(n);
    }
    return n;
}

static double other_calls(void)
{
    long n = 0;

    for (int i = 0; i < CALLS; i++) {
        n = other_next(n);
    }
    return n;
}

static long step(long n)
{
    return n + 3;
}

static double callbacks(void)
{
    return apply(step, CALLS);
}

/* QEMU passes this file through, so it counts the emulator's own memory. */
static void print_memory_after(const char *name, long calls)
{
    long n = 0, kibibytes = 0;
    char line[256];
    FILE *status;

    for (long i = 0; i < calls; i++) {
        n += apply(step, 1);
    }
    printf("%s %ld\n", name, n);
    status = fopen("/proc/self/status", "r");
    require(status);
    while (fgets(line, sizeof(line), status)) {
        sscanf(line, "VmRSS: %ld", &kibibytes);
    }
    fclose(status);
    print_cost(name, kibibytes * 1024.0);
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "brk", brk_calls },
        { "leaf-call", leaf_calls },
        { "other-call", other_calls },
        { "callback", callbacks },
        { }
    };

    if (!strcmp(argv[2], "memory-early")) {
        print_memory_after("memory-early", 100000);
        print_memory_after("memory-late", atol(argv[1]));
        return 0;
    }
    return run_kernels(kernels, CALLS, argv);
}
