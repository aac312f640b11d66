/*
 * A loop of sin, exp, log and pow.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    long iterations = atol(argv[1]);
    double sum = 0;

    for (long i = 0; i < iterations; i++) {
        double x = 0.25 + (i & 4095) * 0.001;

        sum += sin(x) + exp(x) + log(x) + pow(x, 1.7);
    }
    printf("%.17g\n", sum);
    return 0;
}
