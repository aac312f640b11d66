/*
 * Replaces malloc with one whose blocks no other allocator could free
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Header {
    _Alignas(16) size_t size;
} Header;

static Header heap[1 << 20];
static _Atomic size_t used;

void *malloc(size_t size)
{
    size_t count = 2 + size / sizeof(Header);
    Header *header = &heap[(used += count) - count];

    header->size = size;
    return header + 1;
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void free(void *block)
{
    if (block && (uintptr_t)block - (uintptr_t)heap >= sizeof(heap)) {
        abort();
    }
}

size_t malloc_usable_size(void *block)
{
    return ((Header *)block)[-1].size;
}

void *realloc(void *block, size_t size)
{
    size_t kept = block ? malloc_usable_size(block) : 0;

    free(block);
    return memcpy(malloc(size), block ? block : "", kept < size ? kept : size);
}
