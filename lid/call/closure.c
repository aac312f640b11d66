/*
 * Closures: host function pointers that run a handler of ours
 *
 * Thunks are written a block at a time, each for its own LidClosure, so no
 * memory is ever writable and executable.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/mman.h>
#include "lid/call/closure.h"
#include "lid/emulator.h"
#include "lid/host/host.h"

typedef struct Block {
    uint8_t *code;
    size_t used, capacity;
    struct Block *previous;
    LidClosure closures[];
} Block;

static Block *newest;

static void add_block(void)
{
    size_t capacity = newest ? 2 * newest->capacity :
                      lid_emulator.page_size / LID_THUNK_SIZE;
    size_t size = capacity * LID_THUNK_SIZE;
    Block *block = g_malloc(sizeof(Block) + capacity * sizeof(LidClosure));
    uint8_t *code = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (size_t i = 0; code != MAP_FAILED && i < capacity; i++) {
        lid_host_write_thunk(code + i * LID_THUNK_SIZE, lid_closure_entry,
                             &block->closures[i]);
    }
    if (code == MAP_FAILED ||
        mprotect(code, size, lid_host_thunk_protection())) {
        lid_fatal("no memory for callbacks: %s", g_strerror(errno));
    }
    __builtin___clear_cache((char *)code, (char *)code + size);
    *block = (Block) { code, 0, capacity, newest };
    newest = block;
}

void *lid_closure_new(const LidClosure *closure)
{
    if (!newest || newest->used == newest->capacity) {
        add_block();
    }
    newest->closures[newest->used] = *closure;
    return newest->code + LID_THUNK_SIZE * newest->used++;
}

const LidClosure *lid_closure_at(uintptr_t address)
{
    for (Block *block = newest; block; block = block->previous) {
        size_t offset = address - (uintptr_t)block->code;

        if (offset < block->used * LID_THUNK_SIZE) {
            return offset % LID_THUNK_SIZE ? NULL :
                   &block->closures[offset / LID_THUNK_SIZE];
        }
    }
    return NULL;
}
