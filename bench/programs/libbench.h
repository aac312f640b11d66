/*
 * A small library, built for guest and host. libbench.lid describes it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_LIBBENCH_H
#define BENCH_LIBBENCH_H

long leaf_next(long n);
long other_next(long n);
long apply(long (*step)(long), long times);
int fib(int n);

#endif
