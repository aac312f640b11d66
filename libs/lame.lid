/*
 * LAME
 *
 * It is opt-in because it computes in floats, whose multiplies and adds AArch64
 * fuses. So it writes other bytes, which sound the same.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libmp3lame.so.0" [stateful, opt_in, package("libmp3lame0")];

include "generated/debian-12/lame.lid";

trait "version" [call(get_lame_version)];

/* Obsolete functions, which the header hides. */
[override] si32 id3tag_set_comment_ucs2(void *flags, const si8 *language, const ui16 *description,
                                        const ui16 *text);
[override] si32 id3tag_set_fieldvalue_ucs2(void *flags, const ui16 *value);
[override] si32 id3tag_set_textinfo_ucs2(void *flags, const si8 *id, const ui16 *text);
[override] si32 lame_decode(ui8 *mp3, si32 size, si16 *left, si16 *right);
[override] si32 lame_decode1(ui8 *mp3, si32 size, si16 *left, si16 *right);
[override] si32 lame_decode1_headers(ui8 *mp3, si32 size, si16 *left, si16 *right, void *data);
[override] si32 lame_decode1_headersB(ui8 *mp3, si32 size, si16 *left, si16 *right, void *data,
                                      si32 *delay, si32 *padding);
[override] si32 lame_decode_exit();
[override] si32 lame_decode_headers(ui8 *mp3, si32 size, si16 *left, si16 *right, void *data);
[override] si32 lame_decode_init();
[override] si32 lame_encode_finish(void *flags, ui8 *mp3, si32 size);
[override] si32 lame_set_preset_expopts(void *flags, si32 value);
[override] si32 lame_get_ReplayGain_decode(const void *flags);
[override] si32 lame_set_ReplayGain_decode(void *flags, si32 value);
[override] si32 lame_get_ReplayGain_input(const void *flags);
[override] si32 lame_set_ReplayGain_input(void *flags, si32 value);
[override] si32 lame_get_athaa_loudapprox(const void *flags);
[override] si32 lame_set_athaa_loudapprox(void *flags, si32 value);
[override] si32 lame_get_cwlimit(const void *flags);
[override] si32 lame_set_cwlimit(void *flags, si32 value);
[override] si32 lame_get_findPeakSample(const void *flags);
[override] si32 lame_set_findPeakSample(void *flags, si32 value);
[override] si32 lame_get_mode_automs(const void *flags);
[override] si32 lame_set_mode_automs(void *flags, si32 value);
[override] si32 lame_get_ogg(const void *flags);
[override] si32 lame_set_ogg(void *flags, si32 value);
[override] si32 lame_get_padding_type(const void *flags);
[override] si32 lame_set_padding_type(void *flags, si32 value);
