/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libm.so.6" [stateless, package("libc6")];

[exact] f64 sin(f64 x);
[exact] f64 cos(f64 x);
[exact] f64 tan(f64 x);
[exact] f64 exp(f64 x);
[exact] f64 log(f64 x);
[exact] f64 pow(f64 x, f64 y);
[exact] f64 atan2(f64 y, f64 x);
[exact] void sincos(f64 x, [out] f64 *sin, [out] f64 *cos);
