/*
 * Pages whose code changes so often that checking beats write protection
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "exec/exec-all.h"
#include "exec/translation-block.h"
#include "tcg/busy-pages.h"
#include "tcg/links.h"
#include "tcg/techniques.h"

#define TABLE_SIZE 1024
#define BUSY_AGAIN_AFTER_CHANGES 4
#ifdef HOST_X86_64
/* A JIT patches each call once, and regions are cheap to make here. */
#define BUSY_AFTER_CHANGES 32
#else
#define BUSY_AFTER_CHANGES BUSY_AGAIN_AFTER_CHANGES
#endif
/* So many checks cost about as much as translating a page again. */
#define FULL_CREDIT (1 << 17)

/* Protection is by host page, so these are too. */
typedef struct PageHistory {
    vaddr page;
    int changes;
    int32_t credit;
} PageHistory;

/* Forgetting a page is safe: its blocks go on checking. */
static PageHistory table[TABLE_SIZE];

static vaddr page_of(vaddr address)
{
    return address & qemu_real_host_page_mask();
}

static PageHistory *slot_of(vaddr address)
{
    return &table[(address >> ctz64(qemu_real_host_page_size())) % TABLE_SIZE];
}

bool page_is_busy(vaddr address)
{
    const PageHistory *history = slot_of(address);

    return history->changes >= BUSY_AFTER_CHANGES &&
           history->page == page_of(address);
}

int32_t *busy_page_credit(vaddr address)
{
    return page_is_busy(address) ? &slot_of(address)->credit : NULL;
}

static void invalidate_page(vaddr address)
{
    tb_invalidate_phys_range(page_of(address),
                             address | ~qemu_real_host_page_mask());
}

/* Returns true if that makes the page busy. */
static bool count_change(vaddr address)
{
    PageHistory *history = slot_of(address);

    if (!technique_on(TECHNIQUE_BUSY_PAGES)) {
        return false;
    }
    if (history->page != page_of(address)) {
        history->page = page_of(address);
        history->changes = 0;
    }
    qatomic_set(&history->credit, FULL_CREDIT);
    return history->changes < BUSY_AFTER_CHANGES &&
           ++history->changes == BUSY_AFTER_CHANGES;
}

void busy_page_written(vaddr address)
{
    count_change(address);
}

typedef struct Remapping {
    bool same_mapping;
    GArray *pages;      /* that had blocks; NULL if none */
} Remapping;

static void remap_block(TranslationBlock *tb, void *opaque)
{
    Remapping *remapping = opaque;
    vaddr page = page_of(tb->pc);
    GArray *pages = remapping->pages;

    if (!pages) {
        pages = remapping->pages = g_array_new(false, false, sizeof(vaddr));
    }
    if (!pages->len || g_array_index(pages, vaddr, pages->len - 1) != page) {
        g_array_append_val(pages, page);
    }
    if (remapping->same_mapping && page_is_busy(page)) {
        /* What is left is the full lookup, which tests the protection. */
        tb_jmp_cache_forget(tb);
        links_suspend(tb->pc);
    } else {
        tb_phys_invalidate(tb, -1);
    }
}

void busy_pages_remapped(vaddr start, vaddr last, bool same_mapping)
{
    Remapping remapping = { same_mapping };

    tb_for_each_in_range(start, last, remap_block, &remapping);
    if (!remapping.pages) {
        return;
    }
    for (guint i = 0; i < remapping.pages->len; i++) {
        vaddr page = g_array_index(remapping.pages, vaddr, i);

        if (!same_mapping) {
            slot_of(page)->changes = 0;
        } else if (count_change(page)) {
            /* The host's page may reach beyond the range. */
            invalidate_page(page);
        }
    }
    g_array_unref(remapping.pages);
}

void busy_page_block_left(vaddr pc)
{
    PageHistory *history = slot_of(pc);

    if (page_is_busy(pc) && qatomic_read(&history->credit) < 0) {
        history->changes = BUSY_AFTER_CHANGES - BUSY_AGAIN_AFTER_CHANGES;
        invalidate_page(pc);
    }
    qatomic_set(&history->credit, FULL_CREDIT);
}
