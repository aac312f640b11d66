/*
 * OpenJPEG 2
 *
 * It is opt-in because its lossy wavelet computes in floats, whose multiplies and
 * adds AArch64 fuses. So a sample may differ in its last bit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libopenjp2.so.7" [stateful, opt_in, package("libopenjp2-7")];

include "generated/debian-12/openjpeg.lid";

[guest] opj_version;
trait "version" [call(opj_version)];
