/*
 * Writes a large buffer to /dev/null. The parameter is its size in MiB.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "kernel.h"

#define ROUNDS 20

static size_t size;
static char *buffer;
static int sink;

static double write_buffer(void)
{
    double written = 0;

    for (int i = 0; i < ROUNDS; i++) {
        written += write(sink, buffer, size);
    }
    return written;
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "large-write", write_buffer },
        { }
    };

    size = atol(argv[1]) << 20;
    buffer = malloc(size);
    sink = open("/dev/null", O_WRONLY);
    require(buffer && sink >= 0);
    memset(buffer, 1, size);
    return run_kernels(kernels, ROUNDS, argv);
}
