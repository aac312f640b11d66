/*
 * liblzma, from XZ Utils
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "liblzma.so.5" [stateful, package("liblzma5"), version(lzma_version_number)];

include "generated/debian-12/lzma.lid";
include "generated/debian-13/lzma.lid";

/* Programs compare these with the header that they were built with. */
[guest] lzma_version_number, lzma_version_string;

/* A build can leave out each of these. */
trait "checks" [call(lzma_check_is_supported), with(1), with(4), with(10)];
trait "encoders" [call(lzma_filter_encoder_is_supported), with(3), with(4), with(5), with(6),
                  with(7), with(8), with(9), with(0x21), with(0x4000000000000001)];
trait "decoders" [call(lzma_filter_decoder_is_supported), with(3), with(4), with(5), with(6),
                  with(7), with(8), with(9), with(0x21), with(0x4000000000000001)];
trait "match finders" [call(lzma_mf_is_supported), with(3), with(4), with(0x12), with(0x13),
                       with(0x14)];

/* For a short stream, calls to the program's allocator are most of the work. */
struct lzma_allocator {
    void *(*alloc)(void *opaque, uword items, uword size);
    void (*free)(void *opaque, void *address);
    void *opaque;
};
struct lzma_stream {
    void *before[6];
    [shadow] const struct lzma_allocator *allocator;
};
[override] ui32 lzma_alone_decoder([in_place] struct lzma_stream *, ui64 limit);
[override] ui32 lzma_alone_encoder([in_place] struct lzma_stream *, const void *options);
[override] ui32 lzma_auto_decoder([in_place] struct lzma_stream *, ui64 limit, ui32 flags);
[override] ui32 lzma_easy_encoder([in_place] struct lzma_stream *, ui32 preset, ui32 check);
[override] ui32 lzma_raw_decoder([in_place] struct lzma_stream *, const void *filters);
[override] ui32 lzma_raw_encoder([in_place] struct lzma_stream *, const void *filters);
[override] ui32 lzma_stream_decoder([in_place] struct lzma_stream *, ui64 limit, ui32 flags);
[override] ui32 lzma_stream_encoder([in_place] struct lzma_stream *, const void *filters, ui32 check);
[override] ui32 lzma_code([in_place] struct lzma_stream *, ui32 action);
[override] void lzma_end([in_place] struct lzma_stream *);
