/*
 * Statistics of doubles with long double sums, as R computes them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "job.h"

#define COUNT 2000

double mean(const double *x, int count)
{
    long double sum = 0, error = 0;

    for (int i = 0; i < count; i++) {
        sum += x[i];
    }
    sum /= count;
    for (int i = 0; i < count; i++) {
        error += x[i] - sum;
    }
    return sum + error / count;
}

double covariance(const double *x, const double *y, int count)
{
    long double mean_x = mean(x, count), mean_y = mean(y, count), sum = 0;

    for (int i = 0; i < count; i++) {
        sum += (x[i] - mean_x) * (y[i] - mean_y);
    }
    return sum / (count - 1);
}

void running_mean(double *out, const double *x, int count, long double limit)
{
    long double sum = 0;

    for (int i = 0; i < count; i++) {
        sum += x[i];
        out[i] = (sum < limit ? sum : limit) / (i + 1);
    }
}

uint64_t run_job(uint64_t seed)
{
    static double x[COUNT], y[COUNT];

    for (int i = 0; i < COUNT; i++) {
        x[i] = next_random(&seed) / 1e6;
    }
    running_mean(y, x, COUNT, 1e6 + seed % 1000);
    /* Few digits, since AArch64's long double is wider. */
    return 1e6 + covariance(x, y, COUNT);
}
