/*
 * Library calls that do almost no work.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include "kernel.h"

static long calls;

static double short_strlen(void)
{
    const char *volatile text = "12345678"; /* volatile: keeps every call */
    long sum = 0;

    for (long i = 0; i < calls; i++) {
        sum += strlen(text);
    }
    return sum;
}

static double short_crc32(void)
{
    uLong crc = 0;

    for (long i = 0; i < calls; i++) {
        crc = crc32(crc, (const Bytef *)"0123456789abcdef", 16);
    }
    return crc;
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "strlen", short_strlen },
        { "crc32", short_crc32 },
        { }
    };

    calls = atol(argv[1]);
    return run_kernels(kernels, calls, argv);
}
