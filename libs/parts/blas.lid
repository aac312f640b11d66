/*
 * What libblas.so.3 and libopenblas.so.0 share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
include "../generated/debian-12/blas.lid";
include "../generated/debian-13/blas.lid";

[override] void cblas_xerbla(si32 position, const si8 *routine, [printf] const si8 *format, ...);

/* The reference CBLAS tells a program's own xerbla_ about the call in these. */
[override] variable si32 CBLAS_CallFromC;
[override] variable si32 RowMajorStrg;

/* OpenBLAS's additions, some of which its libblas.so.3 has too. */
include "../generated/debian-12/openblas.lid";
include "../generated/debian-13/openblas.lid";
[guest] openblas_threads_callback_;
