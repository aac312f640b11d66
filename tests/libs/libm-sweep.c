/*
 * Calls a libm function on a fixed series of inputs, and writes one 64-bit
 * word for each call: 0 if an [exact] gate would decline it, 1 if the gate
 * would lose errno or a flag, and else a mix of the results' bits.
 *
 * Usage: libm-sweep COUNT NAME:SHAPE...
 *
 * SHAPE has a letter for the result, then one for each parameter: v(oid),
 * d(ouble), f(loat), i(nteger), or in capitals a pointer to an output. The
 * result e is a double with [exp_ties].
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "lid/exact/exp-ties.h"

/* Both ABIs keep a float in the low half of a double's register. */
typedef union Word {
    uint64_t bits;
    double d;
    float f;
} Word;

typedef double Function(double, double, uint64_t, uint64_t);

static uint64_t state;

static uint64_t next(void)
{
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 32;
}

static double with_exponent(int low, int high)
{
    uint64_t exponent = 1023 + low + next() % (high - low + 1);
    Word word = { next() >> 12 | exponent << 52 };

    return word.d;
}

/* Round numbers land on ties in range reduction, as random ones never do. */
static double input(bool is_float)
{
    static const double units[] = { 1, M_LN2, M_PI, M_LOG10E };
    double sign = next() % 4 ? 1 : -1;
    double small = next() % 65536;

    switch (next() % 8) {
    case 0:
        return sign * (is_float ? with_exponent(-126, 126)
                                : with_exponent(-1022, 1022));
    case 1:
        return 1 + sign * with_exponent(-50, -1);
    case 2:
        return sign * small / 256 * units[next() % 4];
    case 3:
        return sign * small / 1000;
    case 4:
        return next() % 16 + 1;
    case 5:
        return sign * with_exponent(-30, 30);
    default:
        return sign * with_exponent(-4, 6);
    }
}

static bool accept(char type, Word value, uint64_t *mix)
{
    if (type == 'e') {
        return accept('d', value, mix) && !lid_is_exp_tie(value.bits);
    }
    *mix = *mix * 0x100000001b3 + (type == 'd' ? value.bits
                                               : (uint32_t)value.bits);
    return type == 'd' ? isnormal(value.d) : type != 'f' || isnormal(value.f);
}

static uint64_t call(Function *function, const char *shape)
{
    Word floats[2] = { }, outputs[8] = { }, result;
    uint64_t integers[2] = { }, mix = 2;
    int fpr = 0, gpr = 0;
    bool accepted, clean;

    for (int i = 1; shape[i]; i++) {
        if (shape[i] == 'd') {
            floats[fpr++].d = input(false);
        } else if (shape[i] == 'f') {
            floats[fpr++].f = input(true);
        } else {
            integers[gpr++] = shape[i] == 'i' ? next() % 12
                                              : (uintptr_t)&outputs[i];
        }
    }
    errno = 0;
    feclearexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
    result.d = function(floats[0].d, floats[1].d, integers[0], integers[1]);
    clean = !errno && !fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);

    accepted = shape[0] == 'v' || accept(shape[0], result, &mix);
    for (int i = 1; shape[i]; i++) {
        if (isupper(shape[i])) {
            accepted &= accept(tolower(shape[i]), outputs[i], &mix);
        }
    }
    return !accepted ? 0 : !clean ? 1 : mix;
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        char *name = strtok(argv[i], ":"), *shape = strtok(NULL, ":");
        Function *function = dlsym(RTLD_DEFAULT, name);

        if (!function) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        state = 1;
        for (long left = atol(argv[1]); left; left--) {
            uint64_t word = call(function, shape);

            fwrite_unlocked(&word, sizeof(word), 1, stdout);
        }
    }
    return 0;
}
