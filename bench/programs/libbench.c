/*
 * A small library, built for guest and host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "libbench.h"

long leaf_next(long n)
{
    return n + 1;
}

long other_next(long n)
{
    return n + 2;
}

long apply(long (*step)(long), long times)
{
    long n = 0;

    while (times--) {
        n = step(n);
    }
    return n;
}

/* The compiler would otherwise turn most of the calls into loops. */
__attribute__((noinline, optimize("no-optimize-sibling-calls")))
int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
