/*
 * The libm functions that give the same bits on x86-64 and AArch64
 *
 * tests/libs/test_glibc.py compares each across the glibc of Debian 12 and 13.
 * Those that are cheaper to emulate than to call (fabs, floor, sqrt) are not
 * here, and those that differ are in libm-inexact.lid.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libm.so.6" [stateless, package("libc6")];

[exact] f64 acos(f64 x);
[exact] f64 asin(f64 x);
[exact] f64 atanh(f64 x);
[exact] f64 cos(f64 x);
[exact] f64 expm1(f64 x);
[exact] f64 log(f64 x);
[exact] f64 log10(f64 x);
[exact] f64 log1p(f64 x);
[exact] f64 log2(f64 x);
[exact] f64 sin(f64 x);
[exact] f64 tan(f64 x);
[exact] f64 tanh(f64 x);
[exact] f64 atan2(f64 y, f64 x);
[exact] f64 fmod(f64 x, f64 y);
[exact] f64 remainder(f64 x, f64 y);
[exact] void sincos(f64 x, [out] f64 *sin, [out] f64 *cos);

/* The hosts break ties in range reduction differently, as in exp(735 ln 2 / 256). */
[exact, exp_ties] f64 exp(f64 x);
[exact, exp_ties] f64 pow(f64 x, f64 y);

[exact] f32 cosf(f32 x);
[exact] f32 exp2f(f32 x);
[exact] f32 log2f(f32 x);
[exact] f32 logf(f32 x);
[exact] f32 sinf(f32 x);
[exact] f32 fmodf(f32 x, f32 y);
[exact] f32 hypotf(f32 x, f32 y);
[exact] f32 powf(f32 x, f32 y);
[exact] f32 remainderf(f32 x, f32 y);
[exact] void sincosf(f32 x, [out] f32 *sin, [out] f32 *cos);

/* Before 2.35 and after 2.41, many of these have other algorithms. */
trait "glibc" [newest_version("GLIBC_"), ignore("GLIBC_2.3[5-9]"), ignore("GLIBC_2.4[01]")];

/* The guest's rounds as the host's does only if it has code for CPUs with FMA. */
trait "code for FMA" [dispatched(sin), dispatched(sinf), dispatched(logf)];
trait "sincos for FMA" [dispatched(sincos), affects(sincos)];
trait "log2 for FMA" [dispatched(log2), affects(log2)];
/* log1p got its own with expm1, but does not show it. */
trait "expm1 for FMA" [dispatched(expm1), affects(expm1), affects(tanh), affects(log1p),
                       affects(atanh)];
