/*
 * Brotli's encoder
 *
 * It is opt-in because it weighs its choices with floats, whose multiplies and
 * adds AArch64 fuses. So it may write other, equally valid bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libbrotlienc.so.1" [stateful, opt_in, package("libbrotli1")];

include "generated/debian-12/brotlienc.lid";
include "generated/debian-13/brotlienc.lid";

[guest] BrotliEncoderVersion;
trait "version" [call(BrotliEncoderVersion)];
