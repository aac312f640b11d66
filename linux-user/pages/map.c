/*
 * mmap, munmap, mprotect and shmat, on a host with larger pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "linux-user/pages/large-pages.h"
#include "linux-user/pages/place.h"
#include "linux-user/memory/sharing.h"

#define PLACEMENT_FLAGS (MAP_FIXED | MAP_FIXED_NOREPLACE)

static int64_t map(vaddr start, vaddr size, int flags, const Request *request)
{
    bool may_replace = !(flags & MAP_FIXED_NOREPLACE);
    Span span;

    if (!(flags & PLACEMENT_FLAGS)) {
        return place_anywhere(start, size, request);
    }
    span = span_of(start, start + size);
    return place_at(&span, request, may_replace) ? start : -1;
}

/* Only the kernel knows the size of a huge page, and so where one can go. */
static int64_t map_huge(vaddr start, vaddr size, int prot, int flags, int fd,
                        off_t offset)
{
    void *host = mmap(start ? g2h_untagged(start) : NULL, size,
                      host_prot_of(prot), flags, fd, offset);

    if (host == MAP_FAILED) {
        return -1;
    }
    large_pages_attached(h2g(host), size);
    return h2g(host);
}

int64_t large_pages_map(vaddr start, vaddr size, int prot, int flags, int fd,
                        off_t offset)
{
    bool is_shared = (flags & MAP_TYPE) != MAP_PRIVATE;
    g_autoptr(BackingFile) file = NULL;
    Request request = { prot, flags & ~PLACEMENT_FLAGS, .fd = fd };
    int64_t result;

    if (flags & MAP_HUGETLB) {
        return map_huge(start, size, prot, flags, fd, offset);
    }
    if (!(flags & MAP_ANONYMOUS)) {
        file = backing_file_new(fd, !is_shared, offset, size);
        if (!file) {
            return -1;
        }
    } else if (is_shared) {
        file = backing_file_nameless();
        offset = flags & PLACEMENT_FLAGS ? start % HOST_PAGE : 0;
    }
    if (file) {
        request.backing = (Backing) {
            is_shared ? BACKING_SHARED : BACKING_COPY, file, offset
        };
    }
    result = map(start, size, flags, &request);

    /* A copy is as good, if the file never changes. */
    if (result == -1 && errno == EINVAL && is_shared && !(prot & PROT_WRITE) &&
        !mapping_may_be_written(flags, fd)) {
        return large_pages_map(start, size, prot,
                               (flags & ~MAP_TYPE) | MAP_PRIVATE, fd, offset);
    }
    return result;
}

static bool leaves_only_reservations(const Span *span, vaddr host_page)
{
    return backing_has(host_page, host_page + HOST_PAGE, BACKING_SHARED) &&
           !span_has_shared_neighbours(span, host_page);
}

int large_pages_unmap(vaddr start, vaddr size)
{
    Span span = span_of(start, start + size);

    if (!span_release(&span)) {
        return -1;
    }
    for (int i = 0; i < span.mixed_count; i++) {
        if (leaves_only_reservations(&span, span.mixed[i])) {
            span_detach_page(&span, span.mixed[i]);
        }
        span_protect_page(&span, span.mixed[i], PROT_NONE);
    }
    large_pages_detached(start, size);
    return 0;
}

int large_pages_protect(vaddr start, vaddr size, int prot)
{
    Span span = span_of(start, start + size);

    if (!page_check_range(start, size, PAGE_VALID) ||
        (prot != PROT_NONE &&
         backing_has(start, start + size, BACKING_RESERVED))) {
        errno = ENOMEM;
        return -1;
    }
    return span_protect(&span, prot) ? 0 : -1;
}

void large_pages_attached(vaddr start, vaddr size)
{
    if (large_pages()) {
        g_autoptr(BackingFile) file = backing_file_nameless();

        backing_set(start, start + size, (Backing) { BACKING_SHARED, file });
    }
}

void large_pages_detached(vaddr start, vaddr size)
{
    backing_set(start, start + size, (Backing) { BACKING_ANONYMOUS });
}

/* Host pages cut a file's mapping into pieces, which the guest must not see. */
static vaddr end_of_mapping(Backing backing, vaddr start, vaddr end)
{
    for (;;) {
        vaddr next_end = UINT64_MAX;
        Backing next = backing_at(end, &next_end);

        if (next.file != backing.file ||
            next.offset != backing.offset + (end - start)) {
            return end;
        }
        end = next_end;
    }
}

MapInfo large_pages_describe(IntervalTreeRoot *host_maps, vaddr start)
{
    uintptr_t host = (uintptr_t)g2h_untagged(start), source = host;
    vaddr end = UINT64_MAX - guest_base;
    Backing backing = backing_at(start, &end);
    MapInfo line;

    if (backing.file && backing.file->view) {
        source = (uintptr_t)backing.file->view +
                 (backing.offset - backing.file->view_offset);
        end = end_of_mapping(backing, start, end);
    }
    line = *container_of(interval_tree_iter_first(host_maps, source, source),
                         MapInfo, itree);
    if (backing.kind == BACKING_RESERVED) {
        line = (MapInfo) { line.itree, .is_priv = true };
    }
    line.itree.start += host - source;
    line.itree.last = MIN(line.itree.last + (host - source),
                          (uintptr_t)g2h_untagged(end - 1));
    return line;
}
