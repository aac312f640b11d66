/*
 * Prints a Fibonacci number, which a library computes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>
#include "libbench.h"

int main(int argc, char **argv)
{
    printf("%d\n", fib(atoi(argv[1])));
    return 0;
}
