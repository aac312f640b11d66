/*
 * BLAS and LAPACK routines.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include "blas.h"
#include "kernel.h"

static const int unit = 1;
static const double one = 1, zero;
static int n, area, *pivots;
static double *a, *b, *c;

/* A float, because each CPU's routines round the last bits their own way. */
static float first_column(void)
{
    return dasum_(&n, c, &unit);
}

static float last_column(void)
{
    return dasum_(&n, c + area - n, &unit);
}

static double *copy_of(const double *matrix)
{
    dcopy_(&area, matrix, &unit, c, &unit);
    return c;
}

static double axpy(void)
{
    daxpy_(&area, &one, a, &unit, copy_of(b), &unit);
    return last_column();
}

static double dot(void)
{
    return ddot_(&area, a, &unit, b, &unit);
}

static double gemv(void)
{
    dgemv_("N", &n, &n, &one, a, &n, b, &unit, &zero, c, &unit, 1);
    return first_column();
}

static double ger(void)
{
    dger_(&n, &n, &one, a, &unit, b, &unit, copy_of(b), &n);
    return last_column();
}

static double symv(void)
{
    dsymv_("U", &n, &one, a, &n, b, &unit, &zero, c, &unit, 1);
    return first_column();
}

static double gemm(void)
{
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n, 1, 1);
    return last_column();
}

static double symm(void)
{
    dsymm_("L", "U", &n, &n, &one, a, &n, b, &n, &zero, c, &n, 1, 1);
    return last_column();
}

static double syrk(void)
{
    dsyrk_("U", "N", &n, &n, &one, b, &n, &zero, c, &n, 1, 1);
    return last_column();
}

static double syr2k(void)
{
    dsyr2k_("U", "N", &n, &n, &one, a, &n, b, &n, &zero, c, &n, 1, 1);
    return last_column();
}

static double trmm(void)
{
    dtrmm_("L", "U", "N", "N", &n, &n, &one, a, &n, copy_of(b), &n, 1, 1, 1, 1);
    return last_column();
}

static double trsm(void)
{
    dtrsm_("L", "U", "N", "N", &n, &n, &one, a, &n, copy_of(b), &n, 1, 1, 1, 1);
    return last_column();
}

static double getrf(void)
{
    int info;

    dgetrf_(&n, &n, copy_of(a), &n, pivots, &info);
    require(info == 0);
    return last_column();
}

static double potrf(void)
{
    int info;

    dpotrf_("U", &n, copy_of(a), &n, &info, 1);
    require(info == 0);
    return last_column();
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "dgemm", gemm }, { "dsyrk", syrk },
        { "axpy", axpy }, { "dot", dot }, { "gemv", gemv }, { "ger", ger },
        { "symv", symv }, { "gemm", gemm }, { "symm", symm }, { "syrk", syrk },
        { "syr2k", syr2k }, { "trmm", trmm }, { "trsm", trsm },
        { "getrf", getrf }, { "potrf", potrf }, { }
    };

    n = atoi(argv[1]);
    area = n * n;
    a = calloc(area, sizeof(*a));
    b = calloc(area, sizeof(*b));
    c = calloc(area, sizeof(*c));
    pivots = calloc(n, sizeof(*pivots));
    require(a && b && c && pivots);

    /* A is symmetric, and its heavy diagonal makes it positive definite. */
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            a[i * n + j] = i == j ? 8 * n : 1 + (i * j + i + j) % 7;
            b[i * n + j] = 1 + (i * 3 + j * 5) % 11;
        }
    }
    return run_kernels(kernels, 1, argv);
}
