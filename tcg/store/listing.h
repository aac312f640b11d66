/*
 * Listing a store's files, and evicting them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_LISTING_H
#define TCG_STORE_LISTING_H

#include "tcg/store/store.h"

typedef struct TbcEntry {
    TbcName name;
    bool is_draft;          /* being written, or left by a killed writer */
    uint64_t size;
    int64_t used_ns;        /* since 1970 */
} TbcEntry;

typedef struct TbcListing {
    TbcEntry *entries;
    size_t count;
} TbcListing;

typedef struct TbcRemoved {
    uint64_t files, bytes;
    int error;              /* the last errno, if a file had to stay */
} TbcRemoved;

/* Lists our files, least recently used first. */
TbcListing tbc_store_list(TbcStore *store, bool with_drafts);
void tbc_listing_clear(TbcListing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TbcListing, tbc_listing_clear)

/* These add to @removed. */
void tbc_store_remove(TbcStore *store, const TbcEntry *entry,
                      TbcRemoved *removed);

/* Removes abandoned drafts, then the oldest images until the rest fit. */
void tbc_store_prune(TbcStore *store, uint64_t limit, TbcRemoved *removed);

/* Removes the seed too, so that objects get new addresses. */
void tbc_store_clear(TbcStore *store, TbcRemoved *removed);

#endif
