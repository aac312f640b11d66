/*
 * What backs each guest page, on a host whose pages are larger
 *
 * The caller holds mmap_lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PAGES_BACKING_H
#define LINUX_USER_PAGES_BACKING_H

#include "exec/vaddr.h"

/*
 * A host page is anonymous, unless all its guest pages are FILE, or all are
 * SHARED or RESERVED.
 */
typedef enum BackingKind {
    BACKING_ANONYMOUS,
    BACKING_WIPED,      /* anonymous, with MADV_WIPEONFORK */
    BACKING_FILE,       /* a private mapping of a file */
    BACKING_COPY,       /* the same, but copied into anonymous memory */
    BACKING_SHARED,
    BACKING_RESERVED,   /* anonymous and PROT_NONE, in a shared host page */
} BackingKind;

/* It holds no descriptor, which the guest could see and close. */
typedef struct BackingFile {
    unsigned references;
    dev_t device;
    ino_t inode;
    void *view;         /* read-only, and only for a private mapping */
    uint64_t view_offset, view_size;
} BackingFile;

typedef struct Backing {
    BackingKind kind;
    BackingFile *file;  /* or NULL */
    uint64_t offset;
} Backing;

/* Returns an identity for shared memory that has no file. */
BackingFile *backing_file_nameless(void);

/* These return NULL or false, with errno, if the file cannot be mapped. */
BackingFile *backing_file_new(int fd, bool with_view, uint64_t offset,
                              uint64_t size);
bool backing_file_extend(BackingFile *file, uint64_t end_offset);
void backing_file_unref(BackingFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BackingFile, backing_file_unref)

/* Lowers *@end, if given, to where the backing at @start stops. */
Backing backing_at(vaddr start, vaddr *end);
bool backing_has(vaddr start, vaddr end, BackingKind kind);
void backing_set(vaddr start, vaddr end, Backing backing);
void backing_change_kind(vaddr start, vaddr end, BackingKind from,
                         BackingKind to);

static inline Backing backing_advanced(Backing backing, int64_t distance)
{
    backing.offset += distance;
    return backing;
}

/* Whether two backings, taken at one address, are the same bytes. */
bool backing_is_same_place(Backing a, Backing b);

/* Returns a guest page's first content, or NULL for zeros. */
const void *backing_content(Backing backing);

#endif
