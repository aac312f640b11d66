/*
 * Opus
 *
 * It is opt-in because it computes in floats, with other vector code on each
 * machine. So its packets and samples differ, within what the standard allows.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libopus.so.0" [stateful, opt_in, package("libopus0")];

include "generated/debian-12/opus.lid";
include "generated/debian-13/opus.lid";

/* A fixed-point build says so here. */
[guest] opus_get_version_string;
trait "version" [call(opus_get_version_string)];

/* They take integers and pointers. */
[reviewed] opus_custom_decoder_ctl, opus_custom_encoder_ctl, opus_decoder_ctl, opus_dred_decoder_ctl,
           opus_encoder_ctl, opus_multistream_decoder_ctl, opus_multistream_encoder_ctl,
           opus_projection_decoder_ctl, opus_projection_encoder_ctl;
