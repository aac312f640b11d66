/*
 * Code that may change unnoticed, so that its blocks must check their bytes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "exec/exec-all.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "linux-user/code/checked.h"
#include "linux-user/memory/address-space.h"
#include "linux-user/object/guest-object.h"
#include "tcg/busy-pages.h"
#include "tcg/cache/cache.h"

bool code_is_checked(vaddr pc)
{
    int flags = page_get_flags(pc);

    /* A gate to the host's code, or a page of the kernel's with no content. */
    if (!(flags & PAGE_VALID) || !guest_range_is_mappable(pc, 1)) {
        return false;
    }
    if ((flags & PAGE_CHECKED) || page_is_busy(pc)) {
        return true;
    }
    /* Even a private mapping shows writes to its file. */
    return !(flags & PAGE_ANON) && !guest_object_at(pc);
}

void checked_code_add(vaddr start, vaddr last)
{
    for (vaddr page = start & TARGET_PAGE_MASK; page <= last;
         page += TARGET_PAGE_SIZE) {
        int flags = page_get_flags(page);

        if ((flags & PAGE_VALID) && !(flags & (PAGE_ANON | PAGE_CHECKED))) {
            page_set_flags(page, page | ~TARGET_PAGE_MASK,
                           flags | PAGE_CHECKED);
        }
    }
    tb_cache_drop_range(start, last, "its file is open for writing");
    guest_object_may_change(start, last);
    tb_invalidate_phys_range(start, last);
}

void *checked_code_source(vaddr pc, void *host, int index)
{
    static uint8_t copies[2][TARGET_PAGE_SIZE];

    if (!host || !code_is_checked(pc)) {
        return host;
    }
    return memcpy(copies[index], host, -(pc | TARGET_PAGE_MASK));
}
