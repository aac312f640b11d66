/*
 * Running code from images, and recording the code that they lack
 *
 * A cached block has no TranslationBlock.  Where QEMU needs one, it gets a
 * temporary one, made from the image's tables.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/cacheflush.h"
#include "qemu/interval-tree.h"
#include "qemu/log.h"
#include "qemu/rcu.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/page-protection.h"
#include "exec/translation-block.h"
#include "user/page-protection.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/key.h"
#include "tcg/cache/log.h"
#include "tcg/links.h"
#include "tcg/store/writer.h"

QEMU_BUILD_BUG_ON(TBC_GUEST_PAGE != TARGET_PAGE_SIZE);

#define MAX_IMAGES  4096
#define MAX_MODES   4
#define MAX_HIDDEN  64

/* The code for one key.  It outlives its segment, which may be loaded again. */
typedef struct Entry {
    TbcUpdate update;       /* its journal is NULL until there is a miss */
    GBytes *file;
    const TbcImage *image;
} Entry;

typedef struct Mode {
    uint32_t flags, cflags;
    Entry *entry;           /* NULL if the code cannot be cached */
    const TbcImage *image;
} Mode;

typedef struct Segment {
    struct rcu_head rcu;
    IntervalTreeNode range;
    TbCacheSegment source;
    unsigned mode_count;    /* modes are only ever added */
    Mode modes[MAX_MODES];
    unsigned hidden_count;  /* and so are these */
    uint32_t hidden[MAX_HIDDEN];
} Segment;

typedef struct Mapping {
    const TbcImage *image;
    uint32_t size;
    uint32_t flags, cflags;
} Mapping;

static const TbCacheClient *client;
static const TbcStores *stores;
static IntervalTreeRoot segments;
static GPtrArray *entries;

/* Images are never unmapped, since a thread may still be in a dropped one. */
static Mapping mappings[MAX_IMAGES];
static unsigned mapping_count;

/* Where the block that is being translated is to be recorded. */
static Entry *recording;

void tb_cache_init(const TbCacheClient *new_client, const TbcStores *new_stores)
{
    client = new_client;
    stores = new_stores;
    entries = g_ptr_array_new();
}

void tb_cache_add_segment(const TbCacheSegment *source)
{
    Segment *segment = g_new0(Segment, 1);

    segment->source = *source;
    segment->source.path = g_strdup(source->path);
    g_bytes_ref(source->file);
    segment->range.start = source->start;
    segment->range.last = source->start + source->size - 1;
    tb_cache_drop_range(segment->range.start, segment->range.last,
                        "other code shares its pages");
    interval_tree_insert(&segment->range, &segments);
}

static Segment *find_segment(vaddr start, vaddr last)
{
    IntervalTreeNode *node = interval_tree_iter_first(&segments, start, last);

    return node ? container_of(node, Segment, range) : NULL;
}

void tb_cache_drop_range(vaddr start, vaddr last, const char *reason)
{
    Segment *segment;

    while ((segment = find_segment(start, last))) {
        qemu_log_mask(LOG_TBCACHE, "tbcache: %s: dropped: %s\n",
                      segment->source.path, reason);
        interval_tree_remove(&segment->range, &segments);
        if (segment->mode_count) {
            links_forget_range(segment->range.start, segment->range.last);
        }
        g_free((char *)segment->source.path);
        g_bytes_unref(segment->source.file);
        g_free_rcu(segment, rcu);
    }
}

static Entry *entry_for(const TbCacheSegment *source, TbcDigest key)
{
    Entry *entry;

    for (guint i = 0; i < entries->len; i++) {
        entry = entries->pdata[i];
        if (tbc_digest_equal(entry->update.identity.key, key)) {
            return entry;
        }
    }
    entry = g_new0(Entry, 1);
    entry->update.identity.key = key;
    entry->update.identity.guest_address = source->start;
    entry->update.identity.guest_size = source->size;
    g_strlcpy(entry->update.identity.object, source->path,
              sizeof(entry->update.identity.object));
    g_ptr_array_add(entries, entry);
    return entry;
}

/* Keeps what an earlier load of the object left, if it still applies. */
static void bind_entry(Entry *entry, const TbCacheSegment *source)
{
    const uint8_t *guest = g2h_untagged(source->start);

    if (entry->image && !tbc_image_was_made_from(entry->image, guest)) {
        entry->image = NULL;
    }
    if (entry->update.journal &&
        !tbc_journal_matches(entry->update.journal, guest)) {
        g_clear_pointer(&entry->update.journal, tbc_journal_free);
    }
    g_clear_pointer(&entry->file, g_bytes_unref);
    entry->file = g_bytes_ref(source->file);
    entry->update.guest = (const uint8_t *)g_bytes_get_data(entry->file, NULL) +
                          source->file_offset;
}

static bool load_from(const char *dir, uid_t user, Entry *entry,
                      const Mode *mode)
{
    const TbcHeader *identity = &entry->update.identity;
    TbcError error;

    if (!dir || mapping_count == MAX_IMAGES) {
        return false;
    }
    entry->image = tbc_load(dir, user, identity,
                            g2h_untagged(identity->guest_address),
                            TBC_MAP_EXECUTE, &error);
    if (!entry->image) {
        bool is_absent = error.code == ENOENT;

        entry->update.replaces |= !is_absent && dir == stores->user_dir;
        qemu_log_mask(LOG_TBCACHE, "tbcache: %s: miss: %s/%s: %s\n",
                      identity->object, dir, tbc_image_name(identity->key).text,
                      is_absent ? "no image for this object, emulator build, "
                                  "CPU and set of LIDs" : error.message);
        return false;
    }
    qemu_log_mask(LOG_TBCACHE, "tbcache: %s: hit: %s/%s: %u blocks\n",
                  identity->object, dir, tbc_image_name(identity->key).text,
                  tbc_block_count(entry->image));
    mappings[mapping_count] = (Mapping) {
        entry->image, entry->image->file_size, mode->flags, mode->cflags
    };
    qatomic_store_release(&mapping_count, mapping_count + 1);
    *client->loaded_blocks += tbc_block_count(entry->image);
    return true;
}

static int overlaps_writable(void *opaque, target_ulong start, target_ulong end,
                             unsigned long flags)
{
    const IntervalTreeNode *range = opaque;

    return start <= range->last && end > range->start &&
           (flags & PAGE_WRITE_ORG);
}

/* Then only a change of mapping can change the code, and that drops it. */
static bool is_constant_code(Segment *segment)
{
    return page_check_range(segment->source.start, segment->source.size,
                            PAGE_READ | PAGE_EXEC) &&
           !walk_memory_regions(&segment->range, overlaps_writable);
}

static Mode *find_mode(Segment *segment, uint32_t flags, uint32_t cflags)
{
    unsigned count = qatomic_load_acquire(&segment->mode_count);

    for (Mode *mode = segment->modes; mode < segment->modes + count; mode++) {
        if (mode->flags == flags && mode->cflags == cflags) {
            return mode;
        }
    }
    return NULL;
}

/* An image is looked for when its segment first runs in that mode. */
static Mode *add_mode(Segment *segment, uint32_t flags, uint32_t cflags)
{
    const TbCacheSegment *source = &segment->source;
    Mode *mode = &segment->modes[segment->mode_count];

    *mode = (Mode) { flags, cflags };
    if (is_constant_code(segment)) {
        Entry *entry = entry_for(source, tb_cache_key(source, flags, cflags));

        bind_entry(entry, source);
        if (!entry->image &&
            !load_from(stores->user_dir, stores->user, entry, mode) &&
            load_from(stores->system_dir, stores->system_user, entry, mode)) {
            entry->update.shared_size = entry->image->file_size;
        }
        mode->entry = entry;
        mode->image = entry->image;
    } else {
        qemu_log_mask(LOG_TBCACHE, "tbcache: %s: miss: its code is writable "
                      "or unreadable\n", source->path);
    }
    qatomic_store_release(&segment->mode_count, segment->mode_count + 1);
    return mode;
}

/* Blocks for single-stepping and the like are not worth an image. */
static bool is_ordinary(uint64_t cs_base, uint32_t cflags)
{
    return cs_base == 0 &&
           !(cflags & (CF_COUNT_MASK | CF_NO_GOTO_TB | CF_NO_GOTO_PTR |
                       CF_SINGLE_STEP | CF_NOIRQ | CF_BP_PAGE));
}

static TranslationBlock *describe(TranslationBlock *tb, const TbcImage *image,
                                  const TbcBlock *block, uint32_t flags,
                                  uint32_t cflags)
{
    if (!block) {
        return NULL;
    }
    tb->pc = image->guest_address + block->guest;
    tb->flags = flags;
    tb->cflags = cflags;
    tb->size = block->guest_size;
    tb->icount = block->insn_count;
    tb->tc.ptr = (const uint8_t *)image + block->host;
    tb->tc.size = block->code_size;
    return tb;
}

static const Mode *add_mode_at(vaddr pc, uint32_t flags, uint32_t cflags)
{
    WITH_MMAP_LOCK_GUARD() {
        Segment *segment = find_segment(pc, pc);

        if (segment && segment->mode_count < MAX_MODES) {
            return find_mode(segment, flags, cflags) ?:
                   add_mode(segment, flags, cflags);
        }
    }
    return NULL;
}

const TbcImage *tb_cache_image(vaddr pc, uint32_t flags, uint32_t cflags)
{
    const Mode *mode = add_mode_at(pc, flags, cflags);

    return mode ? mode->image : NULL;
}

void tb_cache_hide(vaddr pc)
{
    Segment *segment = find_segment(pc, pc);

    if (segment && segment->hidden_count < MAX_HIDDEN) {
        segment->hidden[segment->hidden_count] = pc - segment->source.start;
        qatomic_store_release(&segment->hidden_count,
                              segment->hidden_count + 1);
    }
}

static bool is_hidden(Segment *segment, uint32_t offset)
{
    for (unsigned i = qatomic_load_acquire(&segment->hidden_count); i--;) {
        if (segment->hidden[i] == offset) {
            return true;
        }
    }
    return false;
}

TranslationBlock *tb_cache_lookup(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                  uint32_t flags, uint32_t cflags)
{
    static __thread TranslationBlock tb;
    /* Without the lock this may miss, which only costs a translation. */
    Segment *segment = find_segment(pc, pc);
    const TbcBlock *block;
    const Mode *mode;

    if (!segment || !is_ordinary(cs_base, cflags)) {
        return NULL;
    }
    mode = find_mode(segment, flags, cflags) ?:
           add_mode_at(pc, flags, cflags);
    if (!mode || !mode->image) {
        return NULL;
    }
    block = tbc_image_find(mode->image, pc - mode->image->guest_address);
    return block && block->guest_size && !is_hidden(segment, block->guest)
           ? describe(&tb, mode->image, block, flags, cflags) : NULL;
}

static const Mapping *find_mapping(uintptr_t host_pc)
{
    unsigned count = qatomic_load_acquire(&mapping_count);

    for (unsigned i = 0; i < count; i++) {
        if (host_pc - (uintptr_t)mappings[i].image < mappings[i].size) {
            return &mappings[i];
        }
    }
    return NULL;
}

bool tb_cache_contains(const void *host_pc)
{
    return find_mapping((uintptr_t)host_pc);
}

TranslationBlock *tb_cache_lookup_host(uintptr_t host_pc)
{
    static __thread TranslationBlock tb;
    const Mapping *mapping = find_mapping(host_pc);

    if (!mapping) {
        return NULL;
    }
    return describe(&tb, mapping->image,
                    tbc_image_find_host(mapping->image,
                                        host_pc - (uintptr_t)mapping->image),
                    mapping->flags, mapping->cflags);
}

/* A size of 0 hides the block from lookups, but not from the unwinder. */
void tb_cache_withdraw(const TranslationBlock *tb, const void *at,
                       uint32_t word)
{
    const Mapping *mapping = find_mapping((uintptr_t)at);
    void *image = (void *)mapping->image;
    TbcBlock *block = (TbcBlock *)tbc_image_find_host(image, at - image);
    vaddr pc = tb->pc;

    /* Other threads go on running it meanwhile. */
    if (mprotect(image, mapping->size, PROT_READ | PROT_WRITE | PROT_EXEC)) {
        tb_cache_drop_range(pc, pc, "a block is unfit, and cannot be changed");
        return;
    }
    qatomic_set(&block->guest_size, 0);
    qatomic_set((uint32_t *)at, word);
    flush_idcache_range((uintptr_t)at, (uintptr_t)at, sizeof(word));
    mprotect(image, mapping->size, PROT_READ | PROT_EXEC);
    links_forget(&(TranslationBlock) { .pc = pc, .is_region = true });
}

void tb_cache_before_translation(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                 uint32_t flags, uint32_t cflags)
{
    Segment *segment = find_segment(pc, pc);
    const Mode *mode = segment ? find_mode(segment, flags, cflags) : NULL;
    TbcUpdate *update;

    recording = NULL;
    if (!mode || !mode->entry || !stores->user_dir ||
        !is_ordinary(cs_base, cflags) || client->is_private(pc)) {
        return;
    }
    recording = mode->entry;
    update = &recording->update;
    if (!update->journal) {
        update->journal = tbc_journal_new(segment->source.size);
    }
    tbc_journal_watch(update->journal, g2h_untagged(segment->source.start),
                      pc - segment->source.start);
}

void tb_cache_after_translation(const TranslationBlock *tb, size_t size)
{
    const TbcHeader *identity;
    g_autofree TbcLink *links = NULL;
    size_t link_count = 0;
    TbcBlock block;

    ++*client->translated_blocks;
    if (!recording || !block_is_portable) {
        return;
    }
    identity = &recording->update.identity;
    links = g_new(TbcLink, block_exits->len);
    for (guint i = 0; i < block_exits->len; i++) {
        const BlockExit *exit = &g_array_index(block_exits, BlockExit, i);
        uint64_t target = exit->target - identity->guest_address;

        if (target < identity->guest_size) {
            links[link_count++] = (TbcLink) { exit->site, target };
        }
    }
    block = (TbcBlock) {
        .guest = tb->pc - identity->guest_address,
        .code_size = tb->tc.size,
        .guest_size = tb->size,
        .insn_count = tb->icount,
    };
    tbc_journal_add(recording->update.journal, &block, tb->tc.ptr, size,
                    links, link_count);
}

GArray *tb_cache_updates(void)
{
    GArray *updates = g_array_new(false, false, sizeof(TbcUpdate));

    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];

        if (entry->update.journal) {
            g_array_append_val(updates, entry->update);
        }
    }
    return updates;
}

void tb_cache_forget_updates(void)
{
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];

        if (entry->update.journal) {
            g_clear_pointer(&entry->update.journal, tbc_journal_free);
        }
    }
}
