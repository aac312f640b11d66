/*
 * Tells a loader's mappings from a program's own, without a system call
 *
 * A loader maps an object's whole span, and then its segments over that, in
 * order. If the span is executable itself, the next segment gives it away.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "linux-user/object/loading.h"
#include "linux-user/object/guest-object.h"

typedef struct Span {
    vaddr start, length;
    int prot, flags, fd;
    off_t offset;
    vaddr next;             /* no further segment starts below this */
    bool is_withheld;       /* it may be text, but was not passed as such */
} Span;

static __thread Span span;

void loading_note_mapping(vaddr start, vaddr length, int prot, int flags,
                          int fd, off_t offset)
{
    bool is_file = !(flags & MAP_ANONYMOUS);
    bool follows = (flags & MAP_FIXED) && start >= span.next;

    if (span.is_withheld && follows && is_file && fd == span.fd &&
        (page_get_flags(span.start) & PAGE_EXEC)) {
        guest_object_mapped(span.start, span.length, span.prot, span.flags,
                            span.fd, span.offset);
    }
    if (follows && start - span.start < span.length) {
        span.next = start + 1;
        span.is_withheld = false;
    } else {
        span = (Span) {
            start, length, prot, flags, fd, offset,
            .next = start + is_file,
            .is_withheld = is_file && (prot & PROT_EXEC),
        };
        prot &= ~PROT_EXEC;
    }
    guest_object_mapped(start, length, prot, flags, fd, offset);
}
