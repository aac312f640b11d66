/*
 * BLAS, CBLAS and LAPACK, from Netlib or OpenBLAS on either side
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libblas.so.3" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/blas.lid";

library "liblapack.so.3" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/lapack.lid";
void xerbla_(const si8 *routine, const si32 *position, uword length);
[guest] lsame_, xerbla_array_;

library "libopenblas.so.0" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/blas.lid";
include "parts/lapack.lid";
