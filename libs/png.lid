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

/* They read one field, and some programs call them for each pixel. */
[pure] png_get_bit_depth, png_get_channels, png_get_color_type, png_get_error_ptr,
       png_get_image_height, png_get_image_width, png_get_io_ptr, png_get_progressive_ptr,
       png_get_rowbytes, png_get_valid;

/* The jmp_buf is only room: the program's setjmp fills it, and the program's longjmp reads it. */
[reviewed] png_set_longjmp_fn;
