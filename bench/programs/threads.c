/*
 * The same total work, split over more and more threads.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdlib.h>
#include "kernel.h"

#define MAX_THREADS 200
#define STEPS_IN_TASK 20000

typedef struct Share {
    pthread_t thread;
    long first, end;
    uint32_t sum;
} Share;

static long all_tasks;

static uint32_t multiply(uint32_t x)
{
    return x * 1664525 + 1013904223;
}

static uint32_t shift(uint32_t x)
{
    return x ^ x >> 13;
}

/* Being volatile keeps the calls indirect. */
static uint32_t (*volatile steps[])(uint32_t) = { multiply, shift };

static void *work(void *opaque)
{
    Share *share = opaque;

    for (long task = share->first; task < share->end; task++) {
        uint32_t x = task;

        for (int i = 0; i < STEPS_IN_TASK; i++) {
            x = steps[i & 1](x);
        }
        share->sum += x;
    }
    return NULL;
}

static double split_over(int count, long tasks)
{
    Share shares[MAX_THREADS] = { };
    uint32_t sum = 0;

    for (int i = 0; i < count; i++) {
        shares[i].first = tasks * i / count;
        shares[i].end = tasks * (i + 1) / count;
        require(!pthread_create(&shares[i].thread, NULL, work, &shares[i]));
    }
    for (int i = 0; i < count; i++) {
        pthread_join(shares[i].thread, NULL);
        sum += shares[i].sum;
    }
    return sum;
}

static double one_thread(void)
{
    return split_over(1, all_tasks);
}

static double two_threads(void)
{
    return split_over(2, all_tasks);
}

static double many_threads(void)
{
    return split_over(MAX_THREADS, all_tasks);
}

static double idle_threads(void)
{
    return split_over(MAX_THREADS, 0);
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "threads-1", one_thread },
        { "threads-2", two_threads },
        { "threads-200", many_threads },
        { "threads-idle", idle_threads },
        { }
    };

    all_tasks = atol(argv[1]);
    return run_kernels(kernels, 1, argv);
}
