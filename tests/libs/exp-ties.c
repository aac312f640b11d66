/*
 * Prints exponentials whose range reduction meets a tie, and ordinary ones
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdio.h>

int main(void)
{
    for (int k = -1000; k < 1000; k++) {
        /* volatile, so that the compiler leaves the sums to libm */
        volatile double x = k / 256.0 * M_LN2, base = M_E;

        printf("%a %a\n", exp(x), pow(base, x));
    }
    return 0;
}
