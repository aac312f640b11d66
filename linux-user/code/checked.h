/*
 * Code that may change unnoticed, so that its blocks must check their bytes
 *
 * See docs/translation.md. All of this needs mmap_lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CODE_CHECKED_H
#define LINUX_USER_CODE_CHECKED_H

#include "exec/vaddr.h"
#include "tcg/regions.h"

/* A page flag that lasts as long as the mapping: it has other writers. */
#define PAGE_CHECKED 0x10000

static inline int checked_code_page_flags(int mmap_flags)
{
    return (mmap_flags & MAP_TYPE) == MAP_PRIVATE ? 0 : PAGE_CHECKED;
}

/* For code that has just got another writer. */
void checked_code_add(vaddr start, vaddr last);

/*
 * Returns where to decode the rest of @pc's page from: @host, or a copy if it
 * is checked, so that a block checks for the very bytes that it was made from.
 * @index is 0 for a block's first page and 1 for its second.
 */
void *checked_code_source(vaddr pc, void *host, int index);

#endif
