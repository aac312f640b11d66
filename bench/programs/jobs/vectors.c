/*
 * Floating-point loops that the compiler vectorises at -O3.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "job.h"

#define SIDE 64
#define LENGTH 4096

void saxpy(float *restrict y, const float *restrict x, float scale, int count)
{
    for (int i = 0; i < count; i++) {
        y[i] += scale * x[i];
    }
}

void polynomial(float *restrict y, const float *restrict x, int count)
{
    for (int i = 0; i < count; i++) {
        y[i] = ((0.04f * x[i] + 0.16f) * x[i] + 0.5f) * x[i] + 0.25f * y[i];
    }
}

void smooth(double out[restrict][SIDE], double in[restrict][SIDE])
{
    for (int i = 1; i < SIDE - 1; i++) {
        for (int j = 1; j < SIDE - 1; j++) {
            out[i][j] = 0.2 * (in[i][j] + in[i - 1][j] + in[i + 1][j] +
                               in[i][j - 1] + in[i][j + 1]);
        }
    }
}

void add_product(double *restrict c, const double *restrict a,
                 const double *restrict b, int side)
{
    for (int i = 0; i < side; i++) {
        for (int k = 0; k < side; k++) {
            for (int j = 0; j < side; j++) {
                c[i * side + j] += a[i * side + k] * b[k * side + j];
            }
        }
    }
}

uint64_t run_job(uint64_t seed)
{
    static float x[LENGTH], y[LENGTH];
    static double a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];

    for (int i = 0; i < LENGTH; i++) {
        x[i] = y[i] = (next_random(&seed) % 1000 + 1) * 0.001f;
        a[i / SIDE][i % SIDE] = b[i / SIDE][i % SIDE] = x[i];
    }
    for (int step = 0; step < 40; step++) {
        saxpy(y, x, step * 0.01f, LENGTH);
        polynomial(y, x, LENGTH);
        smooth(b, a);
        smooth(a, b);
    }
    add_product(c[0], a[0], b[0], SIDE);
    add_product(a[0], c[0], b[0], SIDE);
    /* Few digits, since compilers differ in which products they fuse. */
    return y[SIDE] * 100 + a[SIDE / 2][SIDE / 3];
}
