/*
 * Putting a mapping at a given guest address, among larger host pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "user-internals.h"
#include "linux-user/memory/address-space.h"
#include "linux-user/pages/aside.h"
#include "linux-user/pages/place.h"

/* HotSpot protects this much at the end of each thread's stack. */
#define JAVA_GUARD_SIZE (16 * KiB)

static bool is_shared(const Request *request)
{
    return request->backing.kind == BACKING_SHARED;
}

/* Where in a host page the mapping must start, to be the host's own. */
static vaddr required_phase(const Request *request)
{
    return request->backing.offset % HOST_PAGE;
}

static bool is_in_phase(const Span *span, const Request *request)
{
    return !request->backing.file ||
           span->start % HOST_PAGE == required_phase(request);
}

static Backing backing_for(const Span *span, const Request *request, vaddr at)
{
    return backing_advanced(request->backing, at - span->start);
}

static bool is_untouched_reservation(vaddr at)
{
    vaddr host_page = ROUND_DOWN(at, HOST_PAGE);
    Span page = span_of(at, at + TARGET_PAGE_SIZE);
    bool is_zero;

    if (guest_page_prot(at) != PROT_NONE) {
        return false;
    }
    is_zero = span_protect_page(&page, host_page, PROT_READ) &&
              guest_page_is_zero(g2h_untagged(at));
    span_protect_page(&page, host_page, PROT_NONE);
    return is_zero;
}

/* A host page is shared or private as a whole. */
static bool neighbours_allow(const Span *span, vaddr host_page,
                             const Request *request)
{
    if (!is_shared(request)) {
        return !span_has_shared_neighbours(span, host_page) ||
               (request->prot == PROT_NONE && !request->backing.file);
    }
    for (vaddr at = host_page; at < host_page + HOST_PAGE;
         at += TARGET_PAGE_SIZE) {
        Backing old = backing_at(at, NULL);

        if (span_holds(span, at) || !page_get_flags(at) ||
            old.kind == BACKING_RESERVED ||
            (old.kind == BACKING_ANONYMOUS && is_untouched_reservation(at)) ||
            (old.kind == BACKING_SHARED &&
             backing_is_same_place(old, backing_for(span, request, at)))) {
            continue;
        }
        return false;
    }
    return true;
}

static void *map_again(vaddr alias, uint64_t offset, vaddr size)
{
    vaddr page = ROUND_DOWN(alias, HOST_PAGE);
    vaddr skip = offset - ROUND_DOWN(backing_at(alias, NULL).offset, HOST_PAGE);
    void *host = mremap_aside(g2h_untagged(page), 0, skip + size);

    if (host != MAP_FAILED && skip) {
        munmap(host, skip);
        host += skip;
    }
    return host;
}

/* Maps what belongs in the host pages from @start, there or else aside. */
static void *map_on_host(const Span *span, const Request *request, vaddr start,
                         vaddr size, bool in_place)
{
    Backing backing = backing_for(span, request, start);
    off_t offset = backing.file ? backing.offset : 0;
    int prot = host_prot_of(request->prot);
    void *host;

    if (!request->alias && in_place) {
        return mmap(g2h_untagged(start), size, prot, request->flags | MAP_FIXED,
                    request->fd, offset);
    }
    if (!request->alias) {
        return mmap_aside(size, prot, request->flags, request->fd, offset);
    }
    host = map_again(request->alias, offset, size);
    if (host != MAP_FAILED && in_place &&
        !host_pages_install(host, start, size)) {
        munmap(host, size);
        return MAP_FAILED;
    }
    return host;
}

static void reserve_neighbours(const Span *span, vaddr host_page)
{
    for (vaddr at = host_page; at < host_page + HOST_PAGE;
         at += TARGET_PAGE_SIZE) {
        if (!span_holds(span, at) && page_get_flags(at)) {
            backing_change_kind(at, at + TARGET_PAGE_SIZE, BACKING_ANONYMOUS,
                                BACKING_RESERVED);
        }
    }
}

static bool place_shared(const Span *span, const Request *request)
{
    vaddr start = ROUND_DOWN(span->start, HOST_PAGE);
    vaddr end = ROUND_UP(span->end, HOST_PAGE);

    /* A page that the file backs already may have rights that we would lose. */
    for (int i = 0; i < span->mixed_count; i++) {
        vaddr page = span->mixed[i];

        if (span_has_shared_neighbours(span, page) &&
            span_protect_page(span, page, request->prot)) {
            if (page == start) {
                start += HOST_PAGE;
            } else {
                end -= HOST_PAGE;
            }
        }
    }
    if (start < end &&
        map_on_host(span, request, start, end - start, true) == MAP_FAILED) {
        return false;
    }
    for (int i = 0; i < span->mixed_count; i++) {
        reserve_neighbours(span, span->mixed[i]);
    }
    backing_set(span->start, span->end, request->backing);
    return span_protect(span, request->prot);
}

/* The copy is made aside, since other threads may be using what it replaces. */
static bool copy_own_pages(const Span *span, const Request *request)
{
    vaddr start = MAX(span->start, span->own_start);
    vaddr size = span_own_size(span), end = MIN(span->end, span->own_end);
    const void *content = backing_content(backing_for(span, request, start));
    void *copy = mmap_aside(size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS |
                            (request->flags & MAP_NORESERVE), -1, 0);

    if (copy == MAP_FAILED) {
        return false;
    }
    if (content) {
        copy_from_file(copy + (start - span->own_start), content, end - start);
    }
    if (mprotect(copy, size, host_prot_of(request->prot)) ||
        !host_pages_install(copy, span->own_start, size)) {
        munmap(copy, size);
        return false;
    }
    return true;
}

static bool place_in_own_pages(const Span *span, const Request *request)
{
    vaddr start = MAX(span->start, span->own_start);
    Backing backing = backing_for(span, request, start);

    if (backing.file && (request->fd < 0 || !is_in_phase(span, request))) {
        if (!copy_own_pages(span, request)) {
            return false;
        }
    } else if (map_on_host(span, request, span->own_start, span_own_size(span),
                           true) == MAP_FAILED) {
        return false;
    } else if (backing.file) {
        backing.kind = BACKING_FILE;
    }
    backing_set(start, MIN(span->end, span->own_end), backing);
    return true;
}

static bool place_in_mixed_page(const Span *span, vaddr host_page,
                                const Request *request)
{
    vaddr start = MAX(span->start, host_page);
    Backing backing = backing_for(span, request, start);
    bool ok;

    if (span_has_shared_neighbours(span, host_page)) {
        backing.kind = BACKING_RESERVED;
        ok = span_protect_page(span, host_page, PROT_NONE);
    } else {
        ok = span_detach_page(span, host_page) &&
             span_fill_page(span, host_page, request->prot, request->backing);
    }
    if (ok) {
        backing_set(start, MIN(span->end, host_page + HOST_PAGE), backing);
    }
    return ok;
}

static bool place_private(const Span *span, const Request *request)
{
    bool ok = !span_own_size(span) || place_in_own_pages(span, request);

    for (int i = 0; ok && i < span->mixed_count; i++) {
        ok = place_in_mixed_page(span, span->mixed[i], request);
    }
    return ok;
}

/* Lets the kernel refuse the file, before anything is changed. */
static bool can_share(const Span *span, const Request *request)
{
    void *trial;

    if (!is_in_phase(span, request)) {
        errno = EINVAL;
        return false;
    }
    if (!span->mixed_count) {
        return true;
    }
    trial = map_on_host(span, request, ROUND_DOWN(span->start, HOST_PAGE),
                        HOST_PAGE, false);
    return trial != MAP_FAILED && !munmap(trial, HOST_PAGE);
}

static bool place(const Span *span, const Request *request)
{
    for (int i = 0; i < span->mixed_count; i++) {
        if (!neighbours_allow(span, span->mixed[i], request)) {
            errno = EINVAL;
            return false;
        }
    }
    if (is_shared(request)) {
        return can_share(span, request) && place_shared(span, request);
    }
    return place_private(span, request);
}

static bool place_in_reservation(const Span *span, const Request *request)
{
    int error;

    if (place(span, request)) {
        return true;
    }
    error = errno;
    span_release(span);
    backing_set(span->start, span->end, (Backing) { BACKING_ANONYMOUS });
    errno = error;
    return false;
}

bool place_at(const Span *span, const Request *request, bool replace)
{
    if (replace) {
        return place(span, request);
    }
    if (!page_check_range_empty(span->start, span->end - 1)) {
        errno = EEXIST;
        return false;
    }
    return span_reserve(span) && place_in_reservation(span, request);
}

/*
 * A guard can fault only if it is alone in its host page. So a likely one is
 * placed to end where a host page does: a stack's, or the first of two pages.
 */
static vaddr best_phase(vaddr size, const Request *request)
{
    vaddr guard = size == 2 * TARGET_PAGE_SIZE ? TARGET_PAGE_SIZE : 0;

    if (request->backing.file) {
        return required_phase(request);
    }
    if (request->flags & MAP_STACK) {
        bool is_java = request->prot != PROT_NONE && size > 64 * KiB;

        guard = is_java ? JAVA_GUARD_SIZE : TARGET_PAGE_SIZE;
    }
    return -guard % HOST_PAGE;
}

int64_t place_anywhere(vaddr hint, vaddr size, const Request *request)
{
    vaddr phase = best_phase(size, request);
    void *room;
    Span span;

    hint &= TARGET_PAGE_MASK;
    if (hint >= mmap_min_addr && guest_range_is_mappable(hint, size)) {
        span = span_of(hint, hint + size);
        if (is_in_phase(&span, request) && place_at(&span, request, false)) {
            return hint;
        }
    }
    room = mmap(NULL, phase + size, PROT_NONE, RESERVATION, -1, 0);
    if (room == MAP_FAILED) {
        return -1;
    }
    span = span_of(h2g(room) + phase, h2g(room) + phase + size);
    return place_in_reservation(&span, request) ? span.start : -1;
}
