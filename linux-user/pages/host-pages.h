/*
 * Host pages that hold several guest pages
 *
 * Such a page allows whatever any of its guest pages allows. The caller holds
 * mmap_lock, and sets the guest's page flags afterwards.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PAGES_HOST_PAGES_H
#define LINUX_USER_PAGES_HOST_PAGES_H

#include "linux-user/pages/backing.h"

#define HOST_PAGE ((vaddr)qemu_real_host_page_size())

/* A range of guest pages, and the host pages under it. */
typedef struct Span {
    vaddr start, end;
    vaddr own_start, own_end;   /* host pages that hold nothing else */
    int mixed_count;
    vaddr mixed[2];             /* host pages that also hold neighbours */
} Span;

Span span_of(vaddr start, vaddr end);

static inline vaddr span_own_size(const Span *span)
{
    return span->own_end - span->own_start;
}

static inline bool span_holds(const Span *span, vaddr address)
{
    return address >= span->start && address < span->end;
}

bool span_has_shared_neighbours(const Span *span, vaddr host_page);

/* Returns the protection that the guest gave a page. */
int guest_page_prot(vaddr address);
int host_prot_of(int guest_prot);

/* Gives the span a guest protection, as far as its neighbours allow. */
bool span_protect(const Span *span, int prot);
bool span_protect_page(const Span *span, vaddr host_page, int prot);

/* Resets the span's part of a private host page to @backing's content. */
bool span_fill_page(const Span *span, vaddr host_page, int prot,
                    Backing backing);

/* Makes a mixed page anonymous, keeping its private content. */
bool span_detach_page(const Span *span, vaddr host_page);

/* Claims the span's own pages, or fails with EEXIST if the host uses them. */
bool span_reserve(const Span *span);
bool span_release(const Span *span);

/* Moves the host's mapping at @from over guest addresses, in one step. */
bool host_pages_install(void *from, vaddr start, vaddr size);

bool guest_page_is_zero(const void *page);

/* Copies a guest page, or zeros, without touching memory that has them. */
void guest_page_copy(void *to, const void *from);

/* Copies guest pages from a file's mapping, as far as the file goes. */
void copy_from_file(void *to, const void *from, size_t size);

#endif
