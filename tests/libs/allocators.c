/*
 * Runs each compressor on the program's own allocator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <bzlib.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static unsigned char text[] = "the same, the same, the same", packed[200];

static void *allocate(void *live, size_t items, size_t size)
{
    ++*(int *)live;
    return calloc(items, size);
}

static void *z_allocate(void *live, unsigned items, unsigned size)
{
    return allocate(live, items, size);
}

static void *bz_allocate(void *live, int items, int size)
{
    return allocate(live, items, size);
}

static void release(void *live, void *address)
{
    *(int *)live -= address != NULL;
    free(address);
}

int main(void)
{
    static int live;
    static const lzma_allocator allocator = { allocate, release, &live };
    z_stream z = { text, sizeof(text), 0, packed, sizeof(packed),
                   .zalloc = z_allocate, .zfree = release, .opaque = &live };
    bz_stream bz = { .bzalloc = bz_allocate, .bzfree = release,
                     .opaque = &live };
    lzma_stream xz = { text, sizeof(text), 0, packed, sizeof(packed),
                       .allocator = &allocator };

    printf("zlib %d", deflateInit(&z, 6));
    printf(" %d", deflate(&z, Z_FINISH));
    printf(" %d %d", live > 0, z.zalloc == z_allocate && z.zfree == release);
    printf(" %d\n", deflateEnd(&z));

    printf("bzip2 %d", BZ2_bzCompressInit(&bz, 1, 0, 0));
    printf(" %d %d", live > 0, bz.bzalloc == bz_allocate);
    printf(" %d\n", BZ2_bzCompressEnd(&bz));

    printf("lzma %d", lzma_easy_encoder(&xz, 0, LZMA_CHECK_CRC32));
    printf(" %d", lzma_code(&xz, LZMA_FINISH));
    printf(" %d %d\n", live > 0, xz.allocator == &allocator);
    lzma_end(&xz);

    printf("%d live, %d\n", live, deflateEnd(NULL));
    return 0;
}
