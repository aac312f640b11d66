/*
 * libm, with the functions whose last bits depend on the host and its glibc
 *
 * [exact] still keeps errno, the exception flags and NaNs as on x86-64.
 * lgamma is not here because it writes signgam.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
include "libm.lid";

library "libm.so.6" [override, stateless, opt_in, package("libc6")];

[exact] f64 acosh(f64 x);
[exact] f64 asinh(f64 x);
[exact] f64 atan(f64 x);    /* two results in a million differ in glibc 2.41 */
[exact] f64 cbrt(f64 x);
[exact] f64 cosh(f64 x);
[exact] f64 erf(f64 x);
[exact] f64 erfc(f64 x);
[exact] f64 exp10(f64 x);
[exact] f64 exp2(f64 x);
[exact] f64 j0(f64 x);
[exact] f64 j1(f64 x);
[exact] f64 sinh(f64 x);
[exact] f64 tgamma(f64 x);
[exact] f64 y0(f64 x);
[exact] f64 y1(f64 x);
[exact] f64 hypot(f64 x, f64 y);
[exact] f64 jn(si32 n, f64 x);
[exact] f64 yn(si32 n, f64 x);
[exact] f64 lgamma_r(f64 x, [out] si32 *sign);

[exact] f32 acosf(f32 x);
[exact] f32 acoshf(f32 x);
[exact] f32 asinf(f32 x);
[exact] f32 asinhf(f32 x);
[exact] f32 atanf(f32 x);
[exact] f32 atanhf(f32 x);
[exact] f32 cbrtf(f32 x);
[exact] f32 coshf(f32 x);
[exact] f32 erfcf(f32 x);
[exact] f32 erff(f32 x);
[exact] f32 exp10f(f32 x);
[exact] f32 expf(f32 x);
[exact] f32 expm1f(f32 x);
[exact] f32 j0f(f32 x);
[exact] f32 j1f(f32 x);
[exact] f32 log10f(f32 x);
[exact] f32 log1pf(f32 x);
[exact] f32 sinhf(f32 x);
[exact] f32 tanf(f32 x);
[exact] f32 tanhf(f32 x);
[exact] f32 tgammaf(f32 x);
[exact] f32 y0f(f32 x);
[exact] f32 y1f(f32 x);
[exact] f32 atan2f(f32 y, f32 x);
[exact] f32 jnf(si32 n, f32 x);
[exact] f32 ynf(si32 n, f32 x);
[exact] f32 lgammaf_r(f32 x, [out] si32 *sign);
