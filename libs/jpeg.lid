/*
 * libjpeg-turbo, with the interface of libjpeg 6b
 *
 * All its state is in the program's structs, so the internals that it exports
 * can stay in the guest. A program's error handler leaves by its own longjmp.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libjpeg.so.62" [stateful, package("libjpeg62-turbo")];

include "generated/debian-12/jpeg.lid";

/* mozjpeg and the original have this soname too, and write other bytes. */
trait "libjpeg-turbo" [text("libjpeg-turbo version *"), words, only("[0-9]*.*")];
trait "arithmetic coding" [exports(jinit_arith_decoder), exports(jinit_arith_encoder)];
