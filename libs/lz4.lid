/*
 * LZ4
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "liblz4.so.1" [stateful, package("liblz4-1")];

include "generated/debian-12/lz4.lid";
include "generated/debian-13/lz4.lid";

[guest] LZ4_versionNumber, LZ4_versionString;
/* Releases write other bytes. */
trait "version" [call(LZ4_versionString)];
/* This grows with LZ4_MEMORY_USAGE, which changes the output too. */
trait "size of a state" [call(LZ4_sizeofState)];

[pure] LZ4_compressBound, LZ4F_isError;

/* Debian does not install lz4file.h. */
[override] uword LZ4F_read(void *file, void *buffer, uword size);
[override] uword LZ4F_readClose(void *file);
[override] uword LZ4F_readOpen(void **file, void *stream);
[override] uword LZ4F_write(void *file, const void *buffer, uword size);
[override] uword LZ4F_writeClose(void *file);
[override] uword LZ4F_writeOpen(void **file, void *stream, const void *preferences);
