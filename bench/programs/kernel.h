/*
 * What the programs that time themselves share.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_KERNEL_H
#define BENCH_KERNEL_H

#include <stddef.h>
#include <stdint.h>

/*
 * Such a program is run as PROGRAM PARAMETER KERNEL...  Its answers go to
 * standard output, where the harness compares them, and a line "cost NAME
 * VALUE" for each kernel goes to standard error.
 */
typedef struct Kernel {
    const char *name;
    double (*run)(void); /* returns an answer, good to ten digits */
} Kernel;

/* Seconds, on the clock that BENCH_CLOCK names: "cpu", or else the wall's. */
double now(void);

void print_cost(const char *name, double cost);

/*
 * Time the kernels in argv, of which each run does @operations operations.
 * A short one is repeated for BENCH_SECONDS.  @kernels ends with a null name.
 */
int run_kernels(const Kernel *kernels, long operations, char **argv);

uint32_t hash_bytes(uint32_t hash, const void *data, size_t size);

#define require(condition) ((condition) ? (void)0 : fail(#condition))
void fail(const char *what) __attribute__((noreturn));

#endif
