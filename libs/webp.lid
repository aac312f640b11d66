/*
 * libwebp
 *
 * It is opt-in because its encoder weighs its choices with floats, whose
 * multiplies and adds AArch64 fuses. So it may write other, equally valid bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libwebp.so.7" [stateful, opt_in, package("libwebp7")];

/* The internals that libwebpmux and libwebpdemux use stay in the guest. */
include "generated/debian-12/webp.lid";

[guest] WebPGetDecoderVersion, WebPGetEncoderVersion;
trait "version" [call(WebPGetEncoderVersion)];
