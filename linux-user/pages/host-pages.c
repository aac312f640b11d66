/*
 * Host pages that hold several guest pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "linux-user/pages/aside.h"
#include "linux-user/pages/host-pages.h"
#include "linux-user/memory/probe.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)

static int neighbours_flags(const Span *span, vaddr host_page)
{
    int flags = 0;

    for (vaddr at = host_page; at < host_page + HOST_PAGE;
         at += TARGET_PAGE_SIZE) {
        flags |= span_holds(span, at) ? 0 : page_get_flags(at);
    }
    return flags;
}

/* Translated code in the page must go, since the page may become writable. */
static void stop_watching_code(vaddr host_page)
{
    for (vaddr at = host_page; at < host_page + HOST_PAGE;
         at += TARGET_PAGE_SIZE) {
        if (page_get_flags(at) & PAGE_WRITE_ORG) {
            page_check_range(at, TARGET_PAGE_SIZE, PAGE_WRITE);
        }
    }
}

Span span_of(vaddr start, vaddr end)
{
    vaddr head = ROUND_DOWN(start, HOST_PAGE);
    vaddr tail = ROUND_DOWN(end - 1, HOST_PAGE);
    Span span = { start, end, head, tail + HOST_PAGE };

    if (start != head || end < head + HOST_PAGE) {
        if (neighbours_flags(&span, head)) {
            span.mixed[span.mixed_count++] = head;
            span.own_start += HOST_PAGE;
        }
    }
    if (tail != head && end != span.own_end && neighbours_flags(&span, tail)) {
        span.mixed[span.mixed_count++] = tail;
        span.own_end = tail;
    }
    return span;
}

bool span_has_shared_neighbours(const Span *span, vaddr host_page)
{
    return backing_has(host_page, span->start, BACKING_SHARED) ||
           backing_has(span->end, host_page + HOST_PAGE, BACKING_SHARED);
}

static int prot_of_flags(int flags)
{
    return (flags & PAGE_RWX) | (flags & PAGE_WRITE_ORG ? PROT_WRITE : 0);
}

int guest_page_prot(vaddr address)
{
    return prot_of_flags(page_get_flags(address));
}

/* The host reads guest code, and never runs it. */
int host_prot_of(int guest_prot)
{
    return (guest_prot & READ_WRITE) | (guest_prot & PROT_EXEC ? PROT_READ : 0);
}

bool span_protect_page(const Span *span, vaddr host_page, int prot)
{
    stop_watching_code(host_page);
    prot |= prot_of_flags(neighbours_flags(span, host_page));
    return !mprotect(g2h_untagged(host_page), HOST_PAGE, host_prot_of(prot));
}

bool span_protect(const Span *span, int prot)
{
    bool ok = !span_own_size(span) ||
              !mprotect(g2h_untagged(span->own_start), span_own_size(span),
                        host_prot_of(prot));

    for (int i = 0; ok && i < span->mixed_count; i++) {
        ok = span_protect_page(span, span->mixed[i], prot);
    }
    return ok;
}

bool guest_page_is_zero(const void *page)
{
    return !*(const char *)page &&
           !memcmp(page, page + 1, TARGET_PAGE_SIZE - 1);
}

void guest_page_copy(void *to, const void *from)
{
    if (!from && !guest_page_is_zero(to)) {
        memset(to, 0, TARGET_PAGE_SIZE);
    } else if (from && memcmp(to, from, TARGET_PAGE_SIZE)) {
        memcpy(to, from, TARGET_PAGE_SIZE);
    }
}

void copy_from_file(void *to, const void *from, size_t size)
{
    size_t low = 0, high = size / TARGET_PAGE_SIZE;

    /* The first guess is the usual answer: that all of it is in the file. */
    for (size_t guess = high; low < high; guess = (low + high + 1) / 2) {
        if (kernel_can_access((uintptr_t)from + guess * TARGET_PAGE_SIZE - 1,
                              false)) {
            low = guess;
        } else {
            high = guess - 1;
        }
    }
    memcpy(to, from, low * TARGET_PAGE_SIZE);
}

bool span_fill_page(const Span *span, vaddr host_page, int prot,
                    Backing backing)
{
    vaddr end = MIN(span->end, host_page + HOST_PAGE);

    if (!span_protect_page(span, host_page, READ_WRITE)) {
        return false;
    }
    for (vaddr at = MAX(span->start, host_page); at < end;
         at += TARGET_PAGE_SIZE) {
        const void *content =
            backing_content(backing_advanced(backing, at - span->start));

        /* Past the end of its file, the host's mapping has nothing to reset. */
        if (content || backing.kind != BACKING_FILE) {
            guest_page_copy(g2h_untagged(at), content);
        }
    }
    return (prot & READ_WRITE) == READ_WRITE ||
           span_protect_page(span, host_page, prot);
}

bool host_pages_install(void *from, vaddr start, vaddr size)
{
    return mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                  g2h_untagged(start)) != MAP_FAILED;
}

bool span_detach_page(const Span *span, vaddr host_page)
{
    vaddr end = host_page + HOST_PAGE;
    bool is_file = backing_has(host_page, end, BACKING_FILE);
    void *old = g2h_untagged(host_page), *new;

    if (!is_file && !backing_has(host_page, end, BACKING_SHARED)) {
        return true;
    }
    new = mmap_aside(HOST_PAGE, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (new == MAP_FAILED) {
        return false;
    }
    /* A thread that writes meanwhile faults, and waits for mmap_lock. */
    stop_watching_code(host_page);
    if (is_file && !mprotect(old, HOST_PAGE, PROT_READ)) {
        copy_from_file(new, old, HOST_PAGE);
    }
    if (!host_pages_install(new, host_page, HOST_PAGE)) {
        munmap(new, HOST_PAGE);
        return false;
    }
    backing_change_kind(host_page, end, BACKING_FILE, BACKING_COPY);
    backing_change_kind(host_page, end, BACKING_RESERVED, BACKING_ANONYMOUS);
    return true;
}

bool span_reserve(const Span *span)
{
    void *wanted = g2h_untagged(span->own_start), *got;

    if (!span_own_size(span)) {
        return true;
    }
    got = mmap(wanted, span_own_size(span), PROT_NONE,
               RESERVATION | MAP_FIXED_NOREPLACE, -1, 0);
    if (got != wanted && got != MAP_FAILED) {
        munmap(got, span_own_size(span));
        errno = EEXIST;
    }
    return got == wanted;
}

bool span_release(const Span *span)
{
    return !span_own_size(span) ||
           !munmap(g2h_untagged(span->own_start), span_own_size(span));
}
