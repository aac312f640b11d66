/*
 * Floating-point kernels, scalar and vectorised by the compiler.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdlib.h>
#include "kernel.h"

#define SCALAR __attribute__((optimize("no-tree-vectorize")))

#define BODIES 32
#define SIDE 64

static int steps;

static SCALAR double nbody(void)
{
    double position[BODIES][3], velocity[BODIES][3] = { }, sum = 0;

    for (int i = 0; i < BODIES * 3; i++) {
        position[i / 3][i % 3] = i * i % 101 * 0.1;
    }
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < BODIES; i++) {
            for (int j = 0; j < BODIES; j++) {
                double x = position[j][0] - position[i][0];
                double y = position[j][1] - position[i][1];
                double z = position[j][2] - position[i][2];
                double square = x * x + y * y + z * z + 0.01;
                double pull = 0.01 / (square * sqrt(square));

                velocity[i][0] += x * pull;
                velocity[i][1] += y * pull;
                velocity[i][2] += z * pull;
            }
        }
        for (int i = 0; i < BODIES; i++) {
            for (int axis = 0; axis < 3; axis++) {
                position[i][axis] += velocity[i][axis] * 0.01;
                sum += position[i][axis];
            }
        }
    }
    return sum;
}

static SCALAR double mandelbrot(void)
{
    long total = 0;

    for (int point = 0; point < SIDE * SIDE; point++) {
        float re = point % SIDE * 0.04f - 2, im = point / SIDE * 0.04f - 1.3f;
        float x = 0, y = 0;

        for (int i = 0; i < steps * 3 && x * x + y * y < 4; i++) {
            float next = x * x - y * y + re;

            y = 2 * x * y + im;
            x = next;
            total++;
        }
    }
    return total;
}

static double stencil(void)
{
    static double grid[2][SIDE][SIDE];

    for (int i = 0; i < SIDE * SIDE; i++) {
        grid[0][i / SIDE][i % SIDE] = i % 17 * 0.1;
    }
    for (int step = 0; step < steps; step++) {
        double (*restrict in)[SIDE] = grid[step & 1];
        double (*restrict out)[SIDE] = grid[~step & 1];

        for (int i = 1; i < SIDE - 1; i++) {
            for (int j = 1; j < SIDE - 1; j++) {
                out[i][j] = 0.2 * (in[i][j] + in[i - 1][j] + in[i + 1][j] +
                                   in[i][j - 1] + in[i][j + 1]);
            }
        }
    }
    return grid[0][SIDE / 2][SIDE / 2];
}

static double saxpy(void)
{
    static float x[SIDE * SIDE], y[SIDE * SIDE];

    for (int i = 0; i < SIDE * SIDE; i++) {
        x[i] = y[i] = i * 0.1f;
    }
    for (int step = 0; step < steps; step++) {
        float scale = step * 0.3f;

        for (int i = 0; i < SIDE * SIDE; i++) {
            y[i] += scale * x[i];
        }
    }
    return y[SIDE];
}

/* The harness defines WIDEST_VECTORS as an attribute, or as nothing. */
static WIDEST_VECTORS double matmul(void)
{
    static double a[SIDE][SIDE], c[SIDE][SIDE];

    for (int i = 0; i < SIDE * SIDE; i++) {
        a[i / SIDE][i % SIDE] = i % 13 * 0.1;
        c[i / SIDE][i % SIDE] = 0;
    }
    for (int i = 0; i < SIDE; i++) {
        for (int k = 0; k < SIDE; k++) {
            for (int j = 0; j < SIDE; j++) {
                c[i][j] = fma(a[i][k], a[k][j], c[i][j]);
            }
        }
    }
    return c[SIDE / 2][SIDE / 3];
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "nbody", nbody }, { "mandelbrot", mandelbrot },
        { "stencil", stencil }, { "saxpy", saxpy }, { "matmul", matmul }, { }
    };

    steps = atoi(argv[1]);
    return run_kernels(kernels, 1, argv);
}
