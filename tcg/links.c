/*
 * Joins blocks of host code to each other. See docs/translation.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/cacheflush.h"
#include "qemu/lockable.h"
#include "exec/exec-all.h"
#include "exec/translation-block.h"
#include "hw/core/cpu.h"
#include "tcg/tcg.h"
#include "tcg/links.h"
#include "tcg/ops.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

#define ARENA_CHUNK_SIZE (64 * 1024)
#define AREA_BITS 20

typedef struct LinkMode {
    uint32_t flags, cflags;
    struct LinkMode *next;
    const LinkTarget *table[LOOKUP_SLOTS];
    FlatSlot flat[];
} LinkMode;

/* One way into a block: a patched site, or else a slot of a mode's table. */
typedef struct Link {
    struct Link *next;
    const void *site;
    uint32_t unlinked_word;
} Link;

typedef struct TableLink {
    LinkTarget target;
    Link link;
    LinkMode *mode;
} TableLink;

LinkStubs link_stubs;
bool links_in_use, regions_in_use, regions_use_frame;
int region_env_bias;
uint32_t region_features;
bool (*region_is_boundary)(vaddr pc);
GArray *block_exits;
bool block_is_portable;

/* All of these change under mmap_lock. */
static LinkMode *modes;
/* For each area of guest addresses, a table from address to links. */
static GHashTable *areas;
static unsigned generation;     /* counts invalidations */
static GPtrArray *arena;
static size_t arena_left;
static Link *spare_site_links;

/* Fills empty slots. Its code is right for any address, its own included. */
static LinkTarget no_target;

/* A running thread may hold a LinkTarget, so only a flush frees memory. */
static void *arena_alloc(size_t size)
{
    if (arena_left < size) {
        g_ptr_array_add(arena, g_malloc(ARENA_CHUNK_SIZE));
        arena_left = ARENA_CHUNK_SIZE;
    }
    arena_left -= size;
    return arena->pdata[arena->len - 1] + arena_left;
}

static void set_slot(LinkMode *mode, unsigned slot, const LinkTarget *target)
{
    /* No lookup brings this address to this slot. */
    uint64_t absent = (slot ^ 1) * 4;

    qatomic_store_release(&mode->table[slot], target);
    if (region_env_bias) {
        mode->flat[slot] = (FlatSlot) {
            target == &no_target ? absent : target->pc, target->jump_entry
        };
    }
}

static size_t flat_size(void)
{
    return region_env_bias ? sizeof(FlatSlot[LOOKUP_SLOTS]) : 0;
}

/* The flat slots must be zero, which is empty for all but the first. */
static void empty_table(LinkMode *mode)
{
    for (int i = 0; i < LOOKUP_SLOTS; i++) {
        mode->table[i] = &no_target;
    }
    set_slot(mode, 0, &no_target);
}

static void empty_ring(ThreadLinks *thread)
{
    for (int i = 0; i < RETURN_RING_SLOTS; i++) {
        qatomic_set(&thread->return_ring[i], link_stubs.lookup);
    }
}

static LinkMode *find_mode(uint32_t flags, uint32_t cflags)
{
    LinkMode *mode = qatomic_load_acquire(&modes);

    while (mode && (mode->flags != flags || mode->cflags != cflags)) {
        mode = mode->next;
    }
    return mode;
}

static LinkMode *add_mode(uint32_t flags, uint32_t cflags)
{
    LinkMode *mode;

    mmap_lock();
    if (!modes) {
        areas = g_hash_table_new_full(NULL, NULL, NULL,
                                      (GDestroyNotify)g_hash_table_unref);
        arena = g_ptr_array_new_with_free_func(g_free);
        no_target.jump_entry = link_stubs.leave_at;
        no_target.call_entry = link_stubs.leave_at_call;
    }
    mode = find_mode(flags, cflags);
    if (!mode) {
        mode = g_malloc0(sizeof(*mode) + flat_size());
        mode->flags = flags;
        mode->cflags = cflags;
        mode->next = modes;
        empty_table(mode);
        qatomic_store_release(&modes, mode);
    }
    mmap_unlock();
    return mode;
}

static void enter_mode(ThreadLinks *thread, uint32_t flags, uint32_t cflags)
{
    LinkMode *mode = find_mode(flags, cflags) ?: add_mode(flags, cflags);

    qatomic_set(&thread->mode, mode);
    thread->table = mode->table;
    region_enter_mode(cflags);
    empty_ring(thread);
    if (thread->returns.start) {
        return_stack_empty(&thread->returns);
    }
}

static GHashTable *area_of(uint64_t pc)
{
    return modes ? g_hash_table_lookup(areas, (void *)(pc >> AREA_BITS))
                 : NULL;
}

static Link *links_to(uint64_t pc)
{
    GHashTable *area = area_of(pc);

    return area ? g_hash_table_lookup(area, (void *)pc) : NULL;
}

static void add_link(uint64_t pc, Link *link)
{
    GHashTable *area = area_of(pc);

    if (!area) {
        area = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(areas, (void *)(pc >> AREA_BITS), area);
    }
    link->next = g_hash_table_lookup(area, (void *)pc);
    g_hash_table_insert(area, (void *)pc, link);
}

static void write_site(const void *site, uint32_t word)
{
    const void *rx = site + SITE_WORD_OFFSET;
    uint32_t *rw = tcg_splitwx_to_rw(rx);

    qatomic_set(rw, word);
    flush_idcache_range((uintptr_t)rx, (uintptr_t)rw, sizeof(word));
}

static void link_site(const void *site, uint64_t pc, const void *block)
{
    uint32_t old_word = ldl_he_p(site + SITE_WORD_OFFSET);
    uint32_t new_word = site_word_for(site, block);

    if (new_word != old_word) {
        Link *link = spare_site_links;

        if (link) {
            spare_site_links = link->next;
        } else {
            link = arena_alloc(sizeof(*link));
        }
        link->site = site;
        link->unlinked_word = old_word;
        add_link(pc, link);
        write_site(site, new_word);
    }
}

static const LinkTarget *target_for(LinkMode *mode, uint64_t pc,
                                    const void *block)
{
    TableLink *entry;

    for (Link *link = links_to(pc); link; link = link->next) {
        if (!link->site) {
            entry = container_of(link, TableLink, link);
            if (entry->mode == mode && entry->target.call_entry == block) {
                return &entry->target;
            }
        }
    }
    entry = arena_alloc(sizeof(*entry));
    *entry = (TableLink) {
        .target = { block + BLOCK_JUMP_ENTRY, pc, block },
        .mode = mode,
    };
    add_link(pc, &entry->link);
    return &entry->target;
}

/* The newcomer takes the slot that is tried inline; the other moves aside. */
static void publish(LinkMode *mode, uint64_t pc, const void *block)
{
    const LinkTarget *target = target_for(mode, pc, block);
    unsigned slot = lookup_hash(pc);
    const LinkTarget *old = mode->table[slot];

    if (old != target) {
        if (old != &no_target) {
            set_slot(mode, slot ^ 1, old);
        }
        set_slot(mode, slot, target);
    }
}

static bool can_patch(const void *site, const void *block)
{
    return (size_t)(site - link_stubs.buffer) < link_stubs.buffer_size &&
           link_reaches(site, block);
}

void links_begin(CPUState *cpu)
{
    ThreadLinks *thread = &cpu->neg.links;

    if (unlikely(!thread->executable)) {
        thread->executable = __executable_start;
        thread->link_stub = link_stubs.link;
        thread->lookup_stub = link_stubs.lookup;
        thread->lookup_call_stub = link_stubs.lookup_call;
        thread->leave_stub = link_stubs.leave;
        memcpy(thread->host_stubs, link_stubs.host, sizeof(link_stubs.host));
    }
    /* The dispatcher has already looked for requests, so keep a late one. */
    if (links_in_use && (EXITS_USE_RETURN_STACK || regions_use_frame) &&
        return_stack_open(&thread->returns) && cpu_loop_exit_requested(cpu)) {
        return_stack_close(&thread->returns);
    }
    thread->generation = qatomic_load_acquire(&generation);
    if (unlikely(thread->exit_site == SITE_REPLAY)) {
        thread->exit_site = 0;
        if (thread->exit_target >> REPLAY_COUNT_BITS) {
            region_note_replay(cpu);
        }
    }
}

void links_replay(CPUState *cpu, int count)
{
    cpu->cflags_next_tb = cpu->tcg_cflags | CF_NOIRQ | count;
}

void links_arrive(CPUState *cpu, const TranslationBlock *tb)
{
    ThreadLinks *thread = &cpu->neg.links;
    const void *site = (const void *)thread->exit_site;
    uint32_t cflags = tb_cflags(tb) & ~CF_INVALID;
    LinkMode *mode = qatomic_read(&thread->mode);

    thread->exit_site = 0;
    if (!links_in_use || !cflags_allow_links(cflags)) {
        return;
    }
    if (!mode || mode->flags != tb->flags || mode->cflags != cflags) {
        enter_mode(thread, tb->flags, cflags);
        return;
    }
    /* A signal handler may have come between the exit and this block. */
    if (!site || thread->exit_target != tb->pc) {
        return;
    }

    mmap_lock();
    if (thread->generation == generation) {
        if (can_patch(site, tb->tc.ptr)) {
            link_site(site, tb->pc, tb->tc.ptr);
        } else if (technique_on(TECHNIQUE_LOOKUP)) {
            publish(mode, tb->pc, tb->tc.ptr);
        }
    }
    mmap_unlock();
}

void links_interrupt(CPUState *cpu)
{
    /* Pairs with cpu_exec_start(), after which the flags are read. */
    smp_mb();
    if (qatomic_read(&cpu->running)) {
        return_stack_close(&cpu->neg.links.returns);
    }
}

static void invalidate_returns(CPUState *cpu)
{
    qatomic_set(&cpu->neg.links.returns.is_stale, true);
    links_interrupt(cpu);
}

/* The thread empties its ring when it enters its mode again. */
static void leave_mode(CPUState *cpu)
{
    qatomic_set(&cpu->neg.links.mode, NULL);
    /* Pairs with the barrier in cpu_handle_interrupt(). */
    smp_wmb();
    qatomic_set(&cpu->neg.icount_decr.u16.high, -1);
}

bool links_need_dispatcher(CPUState *cpu)
{
    const ThreadLinks *thread = &cpu->neg.links;

    if (!thread->returns.start) {
        return regions_in_use && !qatomic_read(&thread->mode);
    }
    return qatomic_read(&thread->returns.is_stale);
}

void links_end_thread(CPUState *cpu)
{
    return_stack_free(&cpu->neg.links.returns);
}

static void withdraw(TableLink *entry)
{
    for (int way = 0; way < 2; way++) {
        unsigned slot = lookup_hash(entry->target.pc) ^ way;

        if (entry->mode->table[slot] == &entry->target) {
            set_slot(entry->mode, slot, &no_target);
        }
    }
}

/*
 * Newest first, so that a site that was linked twice ends up unlinked.
 * Returns the table's links, which could serve the same blocks again.
 */
static Link *undo_links(Link *link)
{
    Link *table_links = NULL;

    while (link) {
        Link **list = link->site ? &spare_site_links : &table_links;
        Link *next = link->next;

        if (link->site) {
            write_site(link->site, link->unlinked_word);
        } else {
            withdraw(container_of(link, TableLink, link));
        }
        link->next = *list;
        *list = link;
        link = next;
    }
    return table_links;
}

void links_forget(const TranslationBlock *tb)
{
    GHashTable *area = area_of(tb->pc);
    CPUState *cpu;
    void *links;

    qatomic_store_release(&generation, generation + 1);
    if (area &&
        g_hash_table_steal_extended(area, (void *)tb->pc, NULL, &links)) {
        undo_links(links);
    }
    /* Its loops and its calls lead back into it with no link. */
    if (tb->is_region) {
        QEMU_LOCK_GUARD(&qemu_cpu_list_lock);
        CPU_FOREACH(cpu) {
            if (regions_use_frame) {
                invalidate_returns(cpu);
            } else {
                leave_mode(cpu);
            }
        }
    }
}

void links_suspend(uint64_t pc)
{
    Link *links = links_to(pc);

    qatomic_store_release(&generation, generation + 1);
    if (links) {
        g_hash_table_insert(area_of(pc), (void *)pc, undo_links(links));
    }
}

static void forget_in_area(GHashTable *area, uint64_t start, uint64_t last)
{
    GHashTableIter iter;
    void *pc, *links;

    g_hash_table_iter_init(&iter, area);
    while (g_hash_table_iter_next(&iter, &pc, &links)) {
        if ((uint64_t)pc >= start && (uint64_t)pc <= last) {
            undo_links(links);
            g_hash_table_iter_remove(&iter);
        }
    }
}

void links_forget_range(uint64_t start, uint64_t last)
{
    CPUState *cpu;

    qatomic_store_release(&generation, generation + 1);
    if (!modes) {
        return;
    }
    for (uint64_t n = start >> AREA_BITS; n <= last >> AREA_BITS; n++) {
        GHashTable *area = area_of(n << AREA_BITS);

        if (area) {
            forget_in_area(area, start, last);
        }
    }
    QEMU_LOCK_GUARD(&qemu_cpu_list_lock);
    /* A thread still in that code may write its ring, until it next polls. */
    CPU_FOREACH(cpu) {
        empty_ring(&cpu->neg.links);
        leave_mode(cpu);
        invalidate_returns(cpu);
    }
}

void links_forget_all(void)
{
    CPUState *cpu;

    qatomic_store_release(&generation, generation + 1);
    if (!modes) {
        return;
    }
    for (LinkMode *mode = modes; mode; mode = mode->next) {
        memset(mode->flat, 0, flat_size());
        empty_table(mode);
    }
    g_hash_table_remove_all(areas);
    g_ptr_array_set_size(arena, 0);
    arena_left = 0;
    spare_site_links = NULL;
    QEMU_LOCK_GUARD(&qemu_cpu_list_lock);
    CPU_FOREACH(cpu) {
        empty_ring(&cpu->neg.links);
        cpu->neg.links.returns.is_stale = true;
        cpu->neg.links.exit_site = 0;
    }
}
