/*
 * Putting a mapping at a given guest address, among larger host pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PAGES_PLACE_H
#define LINUX_USER_PAGES_PLACE_H

#include "linux-user/pages/host-pages.h"

typedef struct Request {
    int prot;
    int flags;          /* the host's, without MAP_FIXED or its like */
    Backing backing;
    int fd;             /* or -1, to copy a private file from its view */
    vaddr alias;        /* in place of fd: a guest page of the shared file */
} Request;

/*
 * Replaces the span, or else expects it to be free. A request that its
 * neighbours rule out fails with EINVAL, and changes nothing.
 */
bool place_at(const Span *span, const Request *request, bool replace);

/* Takes @hint if it can. Returns the address, or -1. */
int64_t place_anywhere(vaddr hint, vaddr size, const Request *request);

#endif
