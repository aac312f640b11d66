/*
 * Offering the guest's executable segments to the cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu.h"
#include "linux-user/cache/stores.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/log.h"

static void add_segments(GuestObject *object)
{
    GArray *segments = lid_elf_info(object->elf)->segments;
    GBytes *file = lid_elf_bytes(object->elf);

    /* Code for an address that will not come again would only fill it. */
    if (!cache_address_is_steady(object)) {
        log_cache("%s: miss: it is at a random address", object->path);
        return;
    }
    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);
        vaddr start = object->bias + segment->address;
        vaddr skipped = start & ~TARGET_PAGE_MASK;

        if (segment->executable && segment->file_size > 0 &&
            segment->file_size < TBC_MAX_GUEST_SIZE / 2 &&
            segment->offset % TARGET_PAGE_SIZE == skipped &&
            segment->offset < g_bytes_get_size(file) &&
            segment->file_size <= g_bytes_get_size(file) - segment->offset) {
            tb_cache_add_segment(&(TbCacheSegment) {
                .path = object->path,
                .file = file,
                .file_offset = segment->offset - skipped,
                .start = start - skipped,
                .size = TARGET_PAGE_ALIGN(skipped + segment->file_size),
                .variant = object->gate_digest,
            });
        }
    }
}

static void drop_segments(GuestObject *object)
{
    tb_cache_drop_range(object->text_start, object->text_end - 1,
                        "it was unmapped");
}

GuestObjectObserver cache_observer = {
    .added = add_segments,
    .removed = drop_segments,
};
