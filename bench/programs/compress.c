/*
 * Compresses a file and expands it again: compress FILE CODEC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <bzlib.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include "kernel.h"

static void *plain, *packed, *unpacked;
static size_t size, capacity;

static double zlib(void)
{
    uLongf packed_size = capacity, unpacked_size = size;

    require(compress2(packed, &packed_size, plain, size, 6) == Z_OK);
    require(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
    return packed_size;
}

static double xz(void)
{
    size_t packed_size = 0, in = 0, out = 0;
    uint64_t limit = UINT64_MAX;

    require(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, NULL, plain, size,
                                    packed, &packed_size, capacity) == LZMA_OK);
    require(lzma_stream_buffer_decode(&limit, 0, NULL, packed, &in, packed_size,
                                      unpacked, &out, size) == LZMA_OK);
    return packed_size;
}

static double zstd(void)
{
    size_t packed_size = ZSTD_compress(packed, capacity, plain, size, 3);

    require(!ZSTD_isError(packed_size));
    require(ZSTD_decompress(unpacked, size, packed, packed_size) == size);
    return packed_size;
}

static double bzip2(void)
{
    unsigned packed_size = capacity, unpacked_size = size;

    require(BZ2_bzBuffToBuffCompress(packed, &packed_size, plain, size,
                                     1, 0, 0) == BZ_OK);
    require(BZ2_bzBuffToBuffDecompress(unpacked, &unpacked_size, packed,
                                       packed_size, 0, 0) == BZ_OK);
    return packed_size;
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "zlib", zlib }, { "xz", xz }, { "zstd", zstd }, { "bzip2", bzip2 },
        { }
    };
    FILE *file = fopen(argv[1], "rb");

    require(file && !fseek(file, 0, SEEK_END));
    size = ftell(file);
    rewind(file);
    capacity = size + size / 8 + 4096;
    plain = malloc(size);
    packed = calloc(capacity, 1);
    unpacked = malloc(size);
    require(plain && packed && unpacked && fread(plain, size, 1, file));

    run_kernels(kernels, 1, argv);
    require(!memcmp(plain, unpacked, size));
    return 0;
}
