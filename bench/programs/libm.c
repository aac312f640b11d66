/*
 * libm's common functions, one at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdlib.h>
#include "kernel.h"

static long calls;

#define SUM_OF(function, ...)                       \
    static double sum_##function(void)              \
    {                                               \
        double sum = 0, x = 0.01;                   \
        double step = 0.98 / calls;                 \
                                                    \
        for (long i = 0; i < calls; i++) {          \
            sum += function(x, ##__VA_ARGS__);      \
            x += step;                              \
        }                                           \
        return sum;                                 \
    }

SUM_OF(sqrt)
SUM_OF(exp)
SUM_OF(log)
SUM_OF(pow, 1.7)
SUM_OF(sin)
SUM_OF(cos)
SUM_OF(tan)
SUM_OF(asin)
SUM_OF(acos)
SUM_OF(atan)
SUM_OF(atan2, 0.7)

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "sqrt", sum_sqrt }, { "exp", sum_exp }, { "log", sum_log },
        { "pow", sum_pow }, { "sin", sum_sin }, { "cos", sum_cos },
        { "tan", sum_tan }, { "asin", sum_asin }, { "acos", sum_acos },
        { "atan", sum_atan }, { "atan2", sum_atan2 }, { }
    };

    calls = atol(argv[1]);
    return run_kernels(kernels, calls, argv);
}
