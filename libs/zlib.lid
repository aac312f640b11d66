/*
 * zlib
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libz.so.1" [stateful, package("zlib1g"), version(zlibVersion)];

include "generated/debian-12/zlib.lid";

/* Programs compare it with the header that they were built with. */
[guest] zlibVersion;

trait "compile flags" [call(zlibCompileFlags)];
/* Forks such as zlib-ng put their name in the version, and write other bytes. */
trait "implementation" [call(zlibVersion), only("*[a-zA-Z]*")];

/* For a short stream, calls to the program's allocator are most of the work. */
struct z_stream {
    void *before[8];
    void *(*zalloc)(void *opaque, ui32 items, ui32 size);
    void (*zfree)(void *opaque, void *address);
};
[override] si32 deflateInit_([in_place] struct z_stream *, si32, const si8 *, si32);
[override] si32 deflateInit2_([in_place] struct z_stream *, si32, si32, si32, si32, si32,
                              const si8 *, si32);
[override] si32 deflateEnd([in_place] struct z_stream *);
[override] si32 inflateInit_([in_place] struct z_stream *, const si8 *, si32);
[override] si32 inflateInit2_([in_place] struct z_stream *, si32, const si8 *, si32);
[override] si32 inflate([in_place] struct z_stream *, si32 flush);
[override] si32 inflateEnd([in_place] struct z_stream *);
