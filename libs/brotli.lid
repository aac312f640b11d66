/*
 * Brotli's decoder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libbrotlidec.so.1" [stateful, package("libbrotli1"), version(BrotliDecoderVersion)];

include "generated/debian-12/brotlidec.lid";
include "generated/debian-13/brotlidec.lid";

[guest] BrotliDecoderVersion;
