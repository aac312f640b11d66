/*
 * What the parts of the cache's glue share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CACHE_STORES_H
#define LINUX_USER_CACHE_STORES_H

#include "linux-user/object/guest-object.h"
#include "tcg/store/writer.h"

extern TbcStores cache_stores;

/* It chooses the objects' addresses. Without one, the cache is off. */
extern TbcDigest cache_seed;
extern bool cache_has_seed;

/* What in the options keeps code from being stored, or NULL. */
const char *cache_why_ruled_out(void);

/* Offers the guest's objects to the cache. */
extern GuestObjectObserver cache_observer;

/* Returns 0 unless @length bytes are room for the movable object in @fd. */
vaddr cache_place_object(int fd, vaddr length);
uint64_t cache_alignment_of(int fd);

/*
 * Saves however little is new, in this process. If anything is, sets *@size to
 * that of the images.
 */
bool cache_save_now(uint64_t *blocks, uint64_t *size, TbcError *error);

/* Whether an object will lie at the same address in the next run. */
bool cache_address_is_steady(const GuestObject *object);

#endif
