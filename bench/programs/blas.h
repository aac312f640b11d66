/*
 * The Fortran interface of the BLAS and LAPACK routines that blas.c times.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_BLAS_H
#define BENCH_BLAS_H

#include <stddef.h>

typedef const char *Flag;
typedef const int *Int;
typedef const double *In;

/* Each size_t is the hidden length of a Flag. */
void dcopy_(Int, In, Int, double *, Int);
void daxpy_(Int, In, In, Int, double *, Int);
double ddot_(Int, In, Int, In, Int);
double dasum_(Int, In, Int);
void dgemv_(Flag, Int, Int, In, In, Int, In, Int, In, double *, Int, size_t);
void dger_(Int, Int, In, In, Int, In, Int, double *, Int);
void dsymv_(Flag, Int, In, In, Int, In, Int, In, double *, Int, size_t);
void dgemm_(Flag, Flag, Int, Int, Int, In, In, Int, In, Int, In, double *, Int,
            size_t, size_t);
void dsymm_(Flag, Flag, Int, Int, In, In, Int, In, Int, In, double *, Int,
            size_t, size_t);
void dsyrk_(Flag, Flag, Int, Int, In, In, Int, In, double *, Int,
            size_t, size_t);
void dsyr2k_(Flag, Flag, Int, Int, In, In, Int, In, Int, In, double *, Int,
             size_t, size_t);
void dtrmm_(Flag, Flag, Flag, Flag, Int, Int, In, In, Int, double *, Int,
            size_t, size_t, size_t, size_t);
void dtrsm_(Flag, Flag, Flag, Flag, Int, Int, In, In, Int, double *, Int,
            size_t, size_t, size_t, size_t);
void dgetrf_(Int, Int, double *, Int, int *, int *);
void dpotrf_(Flag, Int, double *, Int, int *, size_t);

#endif
