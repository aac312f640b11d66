/*
 * libpng 1.6
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libpng16.so.16" [stateful, package("libpng16-16")];

include "generated/debian-12/png.lid";
include "generated/debian-13/png.lid";

[guest] png_access_version_number;
trait "version" [call(png_access_version_number)];
/* The native libpng compresses with the host's zlib. */
trait "zlib" [text("1.*.zlib-ng*"), from("libz.so.1")];

/* The jmp_buf is only room: the program's setjmp fills it, and the program's longjmp reads it. */
[reviewed] png_set_longjmp_fn;
