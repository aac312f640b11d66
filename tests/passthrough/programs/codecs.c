/*
 * The compressors use the guest's allocators, streams and threads
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define ZSTD_STATIC_LINKING_ONLY
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include "scenario.h"

enum { SIZE = 40000 };

static unsigned char text[SIZE], packed[SIZE], unpacked[SIZE];
static _Atomic int live_blocks, other_threads;
static __thread bool thread_seen;

static void *allocate(size_t size)
{
    other_threads += !thread_seen;
    thread_seen = true;
    live_blocks++;
    return malloc(size);
}

static void release(void *opaque, void *block)
{
    live_blocks -= block != NULL;
    free(block);
}

static void *zlib_allocate(void *opaque, unsigned count, unsigned size)
{
    return allocate((size_t)count * size);
}

static void *lzma_allocate(void *opaque, size_t count, size_t size)
{
    return allocate(count * size);
}

static void *zstd_allocate(void *opaque, size_t size)
{
    return allocate(size);
}

static void check_round_trip(size_t packed_size)
{
    SHOW(packed_size);
    SHOW(live_blocks);
    CHECK(!memcmp(text, unpacked, SIZE));
    memset(unpacked, 0, SIZE);
}

static unsigned pull(void *size, unsigned char **data)
{
    *data = packed;
    return *(uLong *)size;
}

static int push(void *next, unsigned char *data, unsigned size)
{
    *(void **)next = mempcpy(*(void **)next, data, size);
    return 0;
}

static void zlib_stream(void)
{
    static unsigned char window[1 << 15];
    z_stream out = {
        .next_in = text, .avail_in = SIZE,
        .next_out = packed, .avail_out = SIZE,
        .zalloc = zlib_allocate, .zfree = release,
    };
    z_stream in = { 0 };
    void *next = unpacked;

    deflateInit2(&out, 6, Z_DEFLATED, -15, 8, Z_DEFAULT_STRATEGY);
    CHECK(out.zalloc == zlib_allocate && live_blocks > 0);
    CHECK(deflate(&out, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&out);

    inflateBackInit(&in, 15, window);
    /* The library has filled in its own allocator. */
    in.zfree(in.opaque, memset(in.zalloc(in.opaque, 10, 10), 1, 100));
    CHECK(inflateBack(&in, pull, &out.total_out, push, &next) == Z_STREAM_END);
    inflateBackEnd(&in);
    check_round_trip(out.total_out);
}

static void gzip_file(void)
{
    gzFile file = gzopen("text.gz", "w");
    char line[80];

    gzprintf(file, "%s %d %.3f\n", "line", -1, 0.125);
    gzclose(file);
    file = gzdopen(open("text.gz", O_RDONLY), "r");
    SHOW(gzgetc(file));
    SHOW(gzgetc(file)); /* a macro, which now reads the library's buffer */
    SHOW_TEXT(gzgets(file, line, sizeof(line)));
    gzclose(file);
}

static void bzip2_stream(void)
{
    FILE *file = tmpfile();
    BZFILE *stream;
    int error;

    fputs("header\n", file);
    stream = BZ2_bzWriteOpen(&error, file, 1, 0, 0);
    BZ2_bzWrite(&error, stream, text, SIZE);
    BZ2_bzWriteClose(&error, stream, 0, NULL, NULL);

    fseek(file, strlen("header\n"), SEEK_SET);
    stream = BZ2_bzReadOpen(&error, file, 0, 0, NULL, 0);
    SHOW(BZ2_bzRead(&error, stream, unpacked, SIZE));
    BZ2_bzReadClose(&error, stream);
    check_round_trip(ftell(file));
    fclose(file);
}

static void lzma_threads(void)
{
    const lzma_allocator allocator = { lzma_allocate, release };
    const lzma_mt options = { .threads = 3, .block_size = SIZE / 4 };
    lzma_stream stream = {
        .next_in = text, .avail_in = SIZE,
        .next_out = packed, .avail_out = SIZE,
        .allocator = &allocator,
    };
    uint64_t limit = UINT64_MAX;
    size_t in = 0, out = 0;

    other_threads = 0;
    CHECK(lzma_stream_encoder_mt(&stream, &options) == LZMA_OK);
    CHECK(lzma_code(&stream, LZMA_FINISH) == LZMA_STREAM_END);
    lzma_end(&stream);
    CHECK(other_threads > 0);
    SHOW(lzma_stream_buffer_decode(&limit, 0, NULL, packed, &in, SIZE,
                                   unpacked, &out, SIZE));
    check_round_trip(stream.total_out);
}

static void zstd_structs(void)
{
    const ZSTD_customMem allocator = { zstd_allocate, release };
    ZSTD_CCtx *context = ZSTD_createCCtx_advanced(allocator);
    ZSTD_bounds levels = ZSTD_cParam_getBounds(ZSTD_c_compressionLevel);
    ZSTD_parameters parameters = ZSTD_getParams(5, SIZE, 0);
    size_t size = ZSTD_compress2(context, packed, SIZE, text, SIZE);

    SHOW(levels.lowerBound);
    SHOW(levels.upperBound);
    SHOW(parameters.cParams.windowLog);
    SHOW(ZSTD_checkCParams(parameters.cParams));
    SHOW(ZSTD_getFrameProgression(context).consumed);
    ZSTD_freeCCtx(context);
    SHOW(ZSTD_decompress(unpacked, SIZE, packed, size));
    check_round_trip(size);
}

int main(int argc, char **argv)
{
    thread_seen = true;
    for (int i = 0; i < SIZE; i++) {
        text[i] = 'a' + i * i / 97 % 23;
    }
    RUN(zlib_stream);
    RUN(gzip_file);
    RUN(bzip2_stream);
    RUN(lzma_threads);
    RUN(zstd_structs);
    return 0;
}
