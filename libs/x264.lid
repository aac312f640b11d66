/*
 * x264, build 164
 *
 * It is opt-in because its rate control computes in floats, with other vector code
 * on each machine. So it may write other, equally valid bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libx264.so.164" [stateful, opt_in, package("libx264-164")];

/* The internals that the x264 program uses stay in the guest. */
include "generated/debian-12/x264.lid";

trait "version" [text(" r[0-9][0-9][0-9][0-9] *")];

/* The encoder copies the parameters, whose logging function takes a va_list. */
struct x264_param {
    void *before[64];
    void (*log)(void *opaque, si32 level, const si8 *format, va_list arguments);
};
[override] void *x264_encoder_open_164([in_place] struct x264_param *param);
[override] void x264_encoder_parameters(void *encoder, [out, shadow] struct x264_param *param);
[override] void x264_log_default(void *unused, si32 level, const si8 *format, va_list arguments);

/* These do not call it. */
[reviewed] x264_encoder_reconfig, x264_param_apply_fastfirstpass, x264_param_apply_profile,
           x264_param_cleanup, x264_param_default, x264_param_default_preset, x264_param_parse;
