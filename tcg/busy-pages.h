/*
 * Pages whose code changes so often that checking beats write protection
 *
 * A busy page is never protected, and all its blocks check their bytes. So
 * they outlive writes to the page and changes of its protection.
 * All of this needs mmap_lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_BUSY_PAGES_H
#define TCG_BUSY_PAGES_H

#include "exec/vaddr.h"

bool page_is_busy(vaddr address);

/*
 * Each block of a busy page takes 1 from this as it starts, and leaves if the
 * result is negative. Returns NULL for other pages.
 */
int32_t *busy_page_credit(vaddr address);

/* A write has faulted, and the page's blocks are gone. */
void busy_page_written(vaddr address);

/* Deals with the blocks in a range whose protection or mapping has changed. */
void busy_pages_remapped(vaddr start, vaddr last, bool same_mapping);

/* A block at @pc has found its bytes changed, or its credit spent. */
void busy_page_block_left(vaddr pc);

/* Patched into accel/tcg/tb-maint.c. @visit may invalidate its own block. */
void tb_for_each_in_range(vaddr start, vaddr last,
                          void (*visit)(TranslationBlock *tb, void *opaque),
                          void *opaque);
void tb_jmp_cache_forget(TranslationBlock *tb);

#endif
