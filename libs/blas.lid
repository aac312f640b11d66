/*
 * BLAS, CBLAS and LAPACK, from Netlib or OpenBLAS on either side
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libblas.so.3" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/blas.lid";
include "parts/on-openblas.lid";

library "liblapack.so.3" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/lapack.lid";
void xerbla_(const si8 *routine, const si32 *position, uword length);
[guest] lsame_, xerbla_array_;
include "parts/on-openblas.lid";

library "libopenblas.so.0" [stateless, own_threads, package("libopenblas0-pthread")];
include "parts/blas.lid";
include "parts/lapack.lid";
trait "OpenBLAS" [text("OpenBLAS [0-9]*"), words, only("[0-9]*"), at_least];
trait "integer size" [text("OpenBLAS [0-9]*"), words, only("USE64BITINT")];

/* The wheels of NumPy and SciPy, since 2.0 and 1.14, and before. */
variant "libscipy_openblas64_.so" [prefix("scipy_"), suffix("64_"), ilp64];
variant "libscipy_openblas.so" [prefix("scipy_")];
variant "libopenblas64_p-r0*.so" [suffix("64_"), ilp64];
variant "libopenblasp-r0*.so";
