/*
 * Timing for the programs that time themselves.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include "kernel.h"

#define BATCHES 10

void fail(const char *what)
{
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

double now(void)
{
    const char *clock = getenv("BENCH_CLOCK");
    struct rusage children = { 0 };
    struct timespec time;

    if (clock && !strcmp(clock, "cpu")) {
        getrusage(RUSAGE_CHILDREN, &children);
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    } else {
        clock_gettime(CLOCK_MONOTONIC, &time);
    }
    return time.tv_sec + time.tv_nsec / 1e9 +
           children.ru_utime.tv_sec + children.ru_utime.tv_usec / 1e6 +
           children.ru_stime.tv_sec + children.ru_stime.tv_usec / 1e6;
}

void print_cost(const char *name, double cost)
{
    fprintf(stderr, "cost %s %g\n", name, cost);
}

uint32_t hash_bytes(uint32_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = hash * 31 + ((const uint8_t *)data)[i];
    }
    return hash;
}

/* The time of one run, in the best batch.  Batches grow to dwarf now(). */
static double time_kernel(const Kernel *kernel, double budget)
{
    double start = now();
    double answer = kernel->run();
    double best = now() - start;
    long runs = 1;

    printf("%s %.10g\n", kernel->name, answer);
    fflush(stdout);
    for (double spent = best; spent < budget;) {
        double batch;

        start = now();
        for (long i = 0; i < runs; i++) {
            kernel->run();
        }
        batch = now() - start;
        spent += batch;
        if (batch / runs < best) {
            best = batch / runs;
        }
        if (batch < budget / BATCHES) {
            runs *= 2;
        }
    }
    return best;
}

int run_kernels(const Kernel *kernels, long operations, char **argv)
{
    const char *seconds = getenv("BENCH_SECONDS");
    double budget = seconds ? atof(seconds) : 0.1;

    for (char **name = argv + 2; *name; name++) {
        const Kernel *kernel = kernels;

        while (kernel->name && strcmp(kernel->name, *name)) {
            kernel++;
        }
        require(kernel->name);
        print_cost(*name, time_kernel(kernel, budget) / operations);
    }
    return 0;
}
