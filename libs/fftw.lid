/*
 * FFTW 3, in double and single precision
 *
 * It is opt-in because each machine has its own codelets. They round in another
 * order, and wisdom from one is refused by the other.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libfftw3.so.3" [stateful, opt_in, group(fftw), package("libfftw3-double3")];

/* Fortran's functions stay in the guest, where they call C's. */
include "generated/debian-12/fftw.lid";
trait "version" [text("(fftw-3.*"), words, only("(fftw-*")];

/* libfftw3_omp stays in the guest, and makes the planner thread-safe with this. */
[override] void fftw_set_planner_hooks(void (*before)(), void (*after)());

library "libfftw3_threads.so.3" [stateful, opt_in, group(fftw), package("libfftw3-double3")];

include "generated/debian-12/fftw-threads.lid";

library "libfftw3f.so.3" [stateful, opt_in, group(fftwf), package("libfftw3-single3")];

include "generated/debian-12/fftwf.lid";
trait "version" [text("(fftw-3.*"), words, only("(fftw-*")];

[override] void fftwf_set_planner_hooks(void (*before)(), void (*after)());

library "libfftw3f_threads.so.3" [stateful, opt_in, group(fftwf), package("libfftw3-single3")];

include "generated/debian-12/fftwf-threads.lid";
