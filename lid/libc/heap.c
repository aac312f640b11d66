/*
 * Two heaps: memory goes back to the one that it came from
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <malloc.h>
#include "lid/call/call.h"
#include "lid/libc/imports.h"

/* Outside a full call, the guest's memory can only be left to leak. */
static void wrap_free(void *memory)
{
    if (G_LIKELY(!memory || !lid_emulator.owns(memory))) {
        free(memory);
    } else if (lid_thread.current) {
        lid_call_guest_libc("free", (uintptr_t)memory);
    }
}

static void *wrap_realloc(void *memory, size_t size)
{
    return G_LIKELY(!memory || !lid_emulator.owns(memory)) ?
           realloc(memory, size) :
           (void *)lid_call_guest_libc("realloc", (uintptr_t)memory, size);
}

static size_t wrap_malloc_usable_size(void *memory)
{
    return G_LIKELY(!memory || !lid_emulator.owns(memory)) ?
           malloc_usable_size(memory) :
           lid_call_guest_libc("malloc_usable_size", (uintptr_t)memory);
}

const LidImport lid_heap_imports[] = {
    LID_WRAP("free", wrap_free),
    LID_WRAP("realloc", wrap_realloc),
    LID_WRAP("malloc_usable_size", wrap_malloc_usable_size),
    LID_OWNER("reallocarray", 0),
    { NULL }
};

const LidImport lid_guest_heap_imports[] = {
    LID_FORWARD("malloc"), LID_FORWARD("calloc"), LID_FORWARD("strdup"),
    LID_FORWARD("strndup"), LID_FORWARD("aligned_alloc"),
    LID_FORWARD("memalign"), LID_FORWARD("posix_memalign"),
    { NULL }
};
