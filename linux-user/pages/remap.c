/*
 * mremap, on a host with larger pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "user-mmap.h"
#include "linux-user/memory/address-space.h"
#include "linux-user/pages/large-pages.h"
#include "linux-user/pages/place.h"
#include "linux-user/memory/probe.h"

static int64_t fail(int error)
{
    errno = error;
    return -1;
}

/* Leaves out what is due to the neighbours, which the guest cannot tell. */
static BackingKind kind_for_guest(Backing backing)
{
    return backing.kind == BACKING_FILE ? BACKING_COPY :
           backing.kind == BACKING_RESERVED ? BACKING_ANONYMOUS : backing.kind;
}

/* Linux moves or grows only what lies within one mapping. */
static bool is_one_mapping(const Span *span)
{
    Backing first = backing_at(span->start, NULL);
    int prot = guest_page_prot(span->start);

    for (vaddr at = span->start; at < span->end; at += TARGET_PAGE_SIZE) {
        Backing here = backing_advanced(backing_at(at, NULL), span->start - at);

        if (!page_get_flags(at) || guest_page_prot(at) != prot ||
            kind_for_guest(here) != kind_for_guest(first) ||
            (here.file && !backing_is_same_place(here, first))) {
            return false;
        }
    }
    return true;
}

/* The quick way, for a mapping that has its host pages to itself. */
static int64_t grow_on_host(const Span *old, vaddr new_size, int flags)
{
    vaddr phase = old->start - old->own_start, end = old->end, start;
    Backing backing = backing_at(old->start, &end);
    vaddr old_size = old->end - old->start;
    Span added;
    void *host;

    if (old->mixed_count || end != old->end || backing.kind == BACKING_COPY ||
        !page_check_range(old->start, old_size, page_get_flags(old->start))) {
        return -1;
    }
    host = mremap(g2h_untagged(old->own_start), span_own_size(old),
                  ROUND_UP(phase + new_size, HOST_PAGE), flags);
    if (host == MAP_FAILED) {
        return -1;
    }
    start = h2g(host) + phase;
    backing_set(start, start + new_size, backing);
    if (start != old->start) {
        large_pages_detached(old->start, old_size);
    }

    /* The rest of the last host page may hold what was once unmapped. */
    added = (Span) { start + old_size, start + new_size };
    if (added.start % HOST_PAGE && backing.kind != BACKING_SHARED) {
        span_fill_page(&added, ROUND_DOWN(added.start, HOST_PAGE),
                       guest_page_prot(old->start),
                       backing_advanced(backing, old_size));
    }
    return start;
}

/* Returns a request for new pages like those from @distance into @old. */
static Request request_like(const Span *old, vaddr distance)
{
    Request request = {
        .prot = guest_page_prot(old->start),
        .flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
        .backing = backing_advanced(backing_at(old->start, NULL), distance),
        .fd = -1,
    };

    request.backing.kind = kind_for_guest(request.backing);
    if (request.backing.kind == BACKING_SHARED) {
        request.alias = old->start;
    }
    return request;
}

static bool grow_in_place(const Span *old, vaddr new_size)
{
    Request request = request_like(old, old->end - old->start);
    Span added;

    if (!guest_range_is_mappable(old->start, new_size)) {
        return false;
    }
    added = span_of(old->end, old->start + new_size);
    return place_at(&added, &request, false);
}

static void copy_content(const Span *from, const Span *to, int prot)
{
    bool is_file = backing_has(from->start, from->end, BACKING_FILE);
    Span source = span_of(from->start, from->end);

    span_protect(&source, prot | PROT_READ);
    for (vaddr at = 0; at < from->end - from->start; at += TARGET_PAGE_SIZE) {
        const void *page = g2h_untagged(from->start + at);

        if (backing_at(from->start + at, NULL).kind != BACKING_RESERVED &&
            (!is_file || kernel_can_access((uintptr_t)page, false))) {
            guest_page_copy(g2h_untagged(to->start + at), page);
        }
    }
    span_protect(to, prot);
}

static int64_t move(const Span *old, vaddr new_size, int flags, int64_t start)
{
    Request request = request_like(old, 0);
    int prot = request.prot;
    Span new;

    /* A private one is filled first. */
    request.prot |= request.alias ? 0 : PROT_READ | PROT_WRITE;
    if (flags & MREMAP_FIXED) {
        new = span_of(start, start + new_size);
        start = place_at(&new, &request, true) ? start : -1;
    } else {
        start = place_anywhere(0, new_size, &request);
    }
    if (start == -1 || old->start == old->end) {
        return start;
    }
    /* The two may be neighbours. */
    page_set_flags(start, start + new_size - 1,
                   request.prot | PAGE_VALID | PAGE_RESET);
    new = span_of(start, start + new_size);
    if (!request.alias) {
        copy_content(old, &new, prot);
        page_set_flags(start, start + new_size - 1, prot | PAGE_VALID);
    }
    large_pages_unmap(old->start, old->end - old->start);
    return start;
}

static int64_t remap(vaddr start, vaddr old_size, vaddr new_size, int flags,
                     vaddr destination)
{
    bool may_stay = old_size && !(flags & MREMAP_FIXED);
    Backing backing = backing_at(start, NULL);
    Span old = { start, start };
    int64_t result;

    if (!page_get_flags(start)) {
        return fail(EFAULT);
    }
    if (!old_size && backing.kind != BACKING_SHARED) {
        return fail(EINVAL);
    }
    if (new_size < old_size) {
        target_munmap(start + new_size, old_size - new_size);
        old_size = new_size;
    }
    if (may_stay && new_size == old_size) {
        return start;
    }
    if (backing.file &&
        !backing_file_extend(backing.file, backing.offset + new_size)) {
        return -1;
    }
    if (old_size) {
        /* Pages with translated code become writable, as the others are. */
        page_check_range(start, old_size, PAGE_WRITE);
        old = span_of(start, start + old_size);
    }
    result = may_stay ? grow_on_host(&old, new_size, flags) : -1;
    if (result != -1) {
        return result;
    }
    if (!is_one_mapping(&old)) {
        return fail(EFAULT);
    }
    if (may_stay && grow_in_place(&old, new_size)) {
        return start;
    }
    return flags & MREMAP_MAYMOVE ? move(&old, new_size, flags, destination) :
           fail(ENOMEM);
}

void *large_pages_remap(vaddr start, vaddr old_size, vaddr new_size, int flags,
                        vaddr destination)
{
    bool is_fixed = flags & MREMAP_FIXED;
    int64_t result;

    old_size = TARGET_PAGE_ALIGN(old_size);
    new_size = TARGET_PAGE_ALIGN(new_size);
    if ((flags & ~(MREMAP_FIXED | MREMAP_MAYMOVE)) || !new_size ||
        (start & ~TARGET_PAGE_MASK) ||
        (is_fixed && (!(flags & MREMAP_MAYMOVE) ||
                      (destination & ~TARGET_PAGE_MASK) ||
                      (destination < start + old_size &&
                       start < destination + new_size)))) {
        result = fail(EINVAL);
    } else {
        result = remap(start, old_size, new_size, flags, destination);
    }
    return result == -1 ? MAP_FAILED : g2h_untagged(result);
}
