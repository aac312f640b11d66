/*
 * A job is a fixed amount of work, which main.c repeats.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stddef.h>
#include <stdint.h>

/* Returns an answer that depends on all the work, and on no machine. */
uint64_t run_job(uint64_t seed);

static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return *state >> 33;
}

#endif
