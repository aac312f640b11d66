/*
 * What liblapack.so.3 and libopenblas.so.0 share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
/* Routines that lapack.h leaves out run in the guest, on native BLAS. */
include "../generated/debian-12/lapack.lid";
include "../generated/debian-13/lapack.lid";

/* Programs replace these to tune block sizes. */
[override] si32 ilaenv_(const si32 *spec, const si8 *name, const si8 *options,
    const si32 *, const si32 *, const si32 *, const si32 *, uword, uword);
[override] si32 ilaenv2stage_(const si32 *spec, const si8 *name, const si8 *options,
    const si32 *, const si32 *, const si32 *, const si32 *, uword, uword);
[override] si32 iparmq_(const si32 *spec, const si8 *name, const si8 *options,
    const si32 *, const si32 *, const si32 *, const si32 *, uword, uword);

trait "LAPACK" [call(ilaver_), at_least];
