/*
 * Mappings of the emulator's own, out of the guest's way
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/pages/aside.h"
#include "linux-user/memory/low-addresses.h"

/* With 47 bits, the zone is 0x7f40'0000'0000 to 0x7f80'0000'0000. */
static void *next_hint(size_t size)
{
    static uint64_t used;
    uint64_t end = UINT64_C(1) << low_addresses_bits(), zone_size = end >> 9;

    if (used + size > zone_size) {
        used = 0;
    }
    used += size;
    return (void *)(end - 3 * zone_size + used - size);
}

void *mmap_aside(size_t size, int prot, int flags, int fd, off_t offset)
{
    return mmap(next_hint(size), size, prot, flags, fd, offset);
}

void *mremap_aside(void *old, size_t old_size, size_t new_size)
{
    void *room = mmap_aside(new_size, PROT_NONE, RESERVATION, -1, 0);
    void *new = MAP_FAILED;

    if (room != MAP_FAILED) {
        new = mremap(old, old_size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED,
                     room);
        if (new == MAP_FAILED) {
            munmap(room, new_size);
        }
    }
    return new;
}
