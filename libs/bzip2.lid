/*
 * libbz2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libbz2.so.1.0" [stateful, package("libbz2-1.0"), version(BZ2_bzlibVersion)];
/* Alpine's and Fedora's name. */
variant "libbz2.so.1";

/* The library also exports its internals, which are [unsupported]. */
include "generated/debian-12/bzip2.lid";

[guest] BZ2_bzlibVersion;

/* For a short stream, calls to the program's allocator are most of the work. */
struct bz_stream {
    void *before[7];
    void *(*bzalloc)(void *opaque, si32 items, si32 size);
    void (*bzfree)(void *opaque, void *address);
};
[override] si32 BZ2_bzCompressInit([in_place] struct bz_stream *, si32, si32, si32);
[override] si32 BZ2_bzCompressEnd([in_place] struct bz_stream *);
[override] si32 BZ2_bzDecompressInit([in_place] struct bz_stream *, si32, si32);
[override] si32 BZ2_bzDecompress([in_place] struct bz_stream *);
[override] si32 BZ2_bzDecompressEnd([in_place] struct bz_stream *);
