/*
 * Listing a store's files, and evicting them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#include "tcg/store/listing.h"
#include "tcg/store/store-files.h"

#define MAX_LISTED      (1 << 20)

static bool is_older(const TbcEntry *a, const TbcEntry *b)
{
    return a->used_ns != b->used_ns ? a->used_ns < b->used_ns
                                    : strcmp(a->name.text, b->name.text) < 0;
}

/* Shell's sort, because qsort() allocates. */
static void sort_by_use(TbcEntry *entries, size_t count)
{
    for (size_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t i = gap, j; i < count; i++) {
            TbcEntry entry = entries[i];

            for (j = i; j >= gap && is_older(&entry, &entries[j - gap]);
                 j -= gap) {
                entries[j] = entries[j - gap];
            }
            entries[j] = entry;
        }
    }
}

static bool recognise(TbcStore *store, const char *name, TbcEntry *entry)
{
    struct stat status;

    if (strspn(name, "0123456789abcdef") != KEY_DIGITS) {
        return false;
    }
    entry->is_draft = !strcmp(name + KEY_DIGITS, DRAFT_SUFFIX);
    if ((!entry->is_draft && strcmp(name + KEY_DIGITS, IMAGE_SUFFIX)) ||
        fstatat(store->fd, name, &status, AT_SYMLINK_NOFOLLOW) ||
        !S_ISREG(status.st_mode)) {
        return false;
    }
    g_strlcpy(entry->name.text, name, sizeof(entry->name.text));
    entry->size = status.st_size;
    entry->used_ns = status.st_mtim.tv_sec * INT64_C(1000000000) +
                     status.st_mtim.tv_nsec;
    return true;
}

TbcListing tbc_store_list(TbcStore *store, bool with_drafts)
{
    TbcEntry *entries = mmap(NULL, MAX_LISTED * sizeof(*entries),
                             PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                             -1, 0);
    struct dirent64 buffer[64];
    size_t count = 0;
    ssize_t size;

    if (entries == MAP_FAILED) {
        return (TbcListing) { 0 };
    }
    lseek(store->fd, 0, SEEK_SET);
    while ((size = getdents64(store->fd, buffer, sizeof(buffer))) > 0) {
        for (struct dirent64 *file = buffer;
             (char *)file < (char *)buffer + size && count < MAX_LISTED;
             file = (void *)file + file->d_reclen) {
            count += recognise(store, file->d_name, &entries[count]) &&
                     (with_drafts || !entries[count].is_draft);
        }
    }
    sort_by_use(entries, count);
    return (TbcListing) { entries, count };
}

void tbc_listing_clear(TbcListing *listing)
{
    if (listing->entries) {
        munmap(listing->entries, MAX_LISTED * sizeof(TbcEntry));
    }
    *listing = (TbcListing) { 0 };
}

void tbc_store_remove(TbcStore *store, const TbcEntry *entry,
                      TbcRemoved *removed)
{
    if (!unlinkat(store->fd, entry->name.text, 0)) {
        removed->files++;
        removed->bytes += entry->size;
    } else if (errno != ENOENT) {
        removed->error = errno;
    }
}

static void remove_if_abandoned(TbcStore *store, const TbcEntry *entry,
                                TbcRemoved *removed)
{
    int fd = openat(store->fd, entry->name.text, O_RDONLY | OPEN_FLAGS);

    if (fd >= 0) {
        if (!flock(fd, LOCK_EX | LOCK_NB) &&
            tbc_has_name(store, fd, entry->name.text)) {
            tbc_store_remove(store, entry, removed);
        }
        close(fd);
    }
}

void tbc_store_prune(TbcStore *store, uint64_t limit, TbcRemoved *removed)
{
    g_auto(TbcListing) listing = tbc_store_list(store, true);
    uint64_t newer = 0;

    for (size_t i = listing.count; i-- > 0;) {
        const TbcEntry *entry = &listing.entries[i];

        if (entry->is_draft) {
            remove_if_abandoned(store, entry, removed);
            continue;
        }
        newer += entry->size;
        if (newer > limit || entry->size == 0) {
            tbc_store_remove(store, entry, removed);
        }
    }
}

void tbc_store_clear(TbcStore *store, TbcRemoved *removed)
{
    tbc_store_prune(store, 0, removed);
    unlinkat(store->fd, SEED_NAME, 0);
    unlinkat(store->fd, LID_INDEX_NAME, 0);
}
