/*
 * The guest's memory calls, on a host whose pages are larger than the guest's
 *
 * These do the host's part of each call: QEMU has checked the arguments, holds
 * mmap_lock, and then sets the page flags. They fail with -1 and errno.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PAGES_LARGE_PAGES_H
#define LINUX_USER_PAGES_LARGE_PAGES_H

#include "qemu.h"
#include "exec/vaddr.h"
#include "qemu/selfmap.h"

/* A constant for other guests, so that their calls below are dropped. */
static inline bool large_pages(void)
{
    return IS_ENABLED(CONFIG_LID) &&
           qemu_real_host_page_size() > TARGET_PAGE_SIZE && !reserved_va;
}

int64_t large_pages_map(vaddr start, vaddr size, int prot, int flags, int fd,
                        off_t offset);
int large_pages_unmap(vaddr start, vaddr size);
int large_pages_protect(vaddr start, vaddr size, int prot);

/* Returns a host address, or MAP_FAILED. */
void *large_pages_remap(vaddr start, vaddr old_size, vaddr new_size, int flags,
                        vaddr destination);

/* These three may be called on any host. */
void large_pages_attached(vaddr start, vaddr size);
void large_pages_detached(vaddr start, vaddr size);

/* Returns the line of the host's maps that stands for the guest's memory. */
MapInfo large_pages_describe(IntervalTreeRoot *host_maps, vaddr start);

/* These take the lock themselves, if they need it. */
void large_pages_fork_child(void);
int large_pages_advise(vaddr start, vaddr size, int advice);
int large_pages_sync(vaddr start, vaddr size, int flags);
int large_pages_residence(vaddr start, vaddr size, vaddr vector);

#endif
