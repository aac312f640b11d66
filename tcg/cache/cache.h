/*
 * The translation cache, as the emulator sees it
 *
 * Functions need mmap_lock unless they say otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_CACHE_CACHE_H
#define TCG_CACHE_CACHE_H

#include "exec/vaddr.h"

struct TbcHeader;
struct TbcStores;

/* Guest code that comes from a file, at an address where it will be again. */
typedef struct TbCacheSegment {
    const char *path;
    GBytes *file;           /* mapped, so that whole pages can be read */
    size_t file_offset;
    vaddr start, size;      /* whole guest pages */
    uint64_t variant;       /* whatever else decides how it is translated */
} TbCacheSegment;

typedef struct TbCacheClient {
    /* Whether the block at @pc is only right for this process. */
    bool (*is_private)(vaddr pc);
    uint64_t *translated_blocks, *loaded_blocks;
} TbCacheClient;

/* Without @stores, blocks are only counted.  Both must stay valid. */
void tb_cache_init(const TbCacheClient *client, const struct TbcStores *stores);

void tb_cache_add_segment(const TbCacheSegment *segment);

/* Stops using the images of all segments that overlap the range. */
void tb_cache_drop_range(vaddr start, vaddr last, const char *reason);

/*
 * Returns cached code in a block that lasts until this thread's next call, or
 * NULL.  It needs only the RCU read lock.
 */
TranslationBlock *tb_cache_lookup(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                  uint32_t flags, uint32_t cflags);

/* The image that serves @pc, or NULL. */
const struct TbcHeader *tb_cache_image(vaddr pc, uint32_t flags,
                                       uint32_t cflags);

/* Keeps lookups from finding a stored block, where a gate has appeared. */
void tb_cache_hide(vaddr pc);

/* These surround a translation.  @size includes the unwind data. */
void tb_cache_before_translation(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                 uint32_t flags, uint32_t cflags);
void tb_cache_after_translation(const TranslationBlock *tb, size_t size);

/*
 * Stops using one stored block, and replaces its instruction @at with @word, in
 * this process alone.
 */
void tb_cache_withdraw(const TranslationBlock *tb, const void *at,
                       uint32_t word);

/* These two need no lock, and are safe in a signal handler. */
bool tb_cache_contains(const void *host_pc);
TranslationBlock *tb_cache_lookup_host(uintptr_t host_pc);

/*
 * Returns the TbcUpdates that this process has to offer.  They are valid while
 * mmap_lock is held.
 */
GArray *tb_cache_updates(void);
void tb_cache_forget_updates(void);

#endif
