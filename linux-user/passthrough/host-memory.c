/*
 * Host memory that native libraries have handed to the guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "fd-trans.h"
#include "user/page-protection.h"
#include "lid/object/host-object.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/passthrough/host-memory.h"
#include "linux-user/memory/probe.h"

#define OWNER_CACHE_SIZE 16384

/* Each entry is a page number, and in bit 0 whether it is the guest's. */
static uint64_t owners[OWNER_CACHE_SIZE];
static bool owners_in_use;

bool host_memory_is_guests(const void *address)
{
    uint64_t page = (uintptr_t)address >> TARGET_PAGE_BITS;
    uint64_t entry = qatomic_read(&owners[page % OWNER_CACHE_SIZE]);

    if (unlikely(entry >> 1 != page)) {
        owners_in_use = true;
        entry = page << 1 | !!page_get_flags((uintptr_t)address);
        qatomic_set(&owners[page % OWNER_CACHE_SIZE], entry);
    }
    return entry & 1;
}

void host_memory_forget(uint64_t start, uint64_t last)
{
    uint64_t first = start >> TARGET_PAGE_BITS;
    uint64_t count = MIN((last >> TARGET_PAGE_BITS) - first + 1,
                         OWNER_CACHE_SIZE);

    for (uint64_t i = 0; owners_in_use && i < count; i++) {
        qatomic_set(&owners[(first + i) % OWNER_CACHE_SIZE], 0);
    }
}

bool host_memory_allows(uint64_t start, uint64_t size, int flags)
{
    uint64_t last = start + size - 1, page_size = qemu_real_host_page_size();

    if (!lid_host_is_visible || last < start) {
        return false;
    }
    WITH_MMAP_LOCK_GUARD() {
        if (!page_check_range_empty(start, last)) {
            return false;
        }
        if (flags & PAGE_EXEC) {
            return !guest_object_at(start) && gate_is_at(start);
        }
    }
    for (uint64_t at = start; at <= last; at = (at & -page_size) + page_size) {
        if (!kernel_can_access(at, flags & (PAGE_WRITE | PAGE_WRITE_ORG))) {
            return false;
        }
    }
    return true;
}

void *lock_io_buffer(int fd, int type, uint64_t start, uint64_t size)
{
    bool is_source = type == VERIFY_READ;

    /* For a few kinds of descriptor, QEMU reads the data to convert it. */
    if (!lid_host_is_visible || host_memory_is_guests((void *)start) ||
        (is_source && fd_trans_target_to_host_data(fd))) {
        return lock_user(type, start, size, is_source);
    }
    if (is_source && fd < 0 && !(kernel_can_access(start, false) &&
                                 kernel_can_access(start + size - 1, false))) {
        return NULL;
    }
    return (void *)start;
}
