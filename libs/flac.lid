/*
 * libFLAC 1.4
 *
 * It is opt-in because its encoder finds its predictors with floats, whose
 * multiplies and adds AArch64 fuses. So it may write other, equally valid bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libFLAC.so.12" [stateful, opt_in, package("libflac12")];

include "generated/debian-12/flac.lid";

trait "version" [text("reference libFLAC *")];
trait "Ogg" [text("libogg.so*")];

/* Nothing writes to these. */
[guest] FLAC_API_SUPPORTS_OGG_FLAC, FLAC__VENDOR_STRING, FLAC__VERSION_STRING;

/* The flac program uses these, which no installed header declares. */
[override] si32 FLAC__stream_encoder_disable_constant_subframes(void *encoder, si32 value);
[override] si32 FLAC__stream_encoder_disable_fixed_subframes(void *encoder, si32 value);
[override] si32 FLAC__stream_encoder_disable_instruction_set(void *encoder, si32 value);
[override] si32 FLAC__stream_encoder_disable_verbatim_subframes(void *encoder, si32 value);
[override] si32 FLAC__stream_encoder_get_do_md5(const void *encoder);
[override] si32 FLAC__stream_encoder_set_do_md5(void *encoder, si32 value);
