/*
 * The key of an image: all that its code depends on, but the guest's bytes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_CACHE_KEY_H
#define TCG_CACHE_KEY_H

#include "tcg/cache/cache.h"
#include "tcg/image/digest.h"

/* Returns NULL, or why this process must not use the cache. */
const char *tb_cache_key_init(GBytes *cpu_features);

TbcDigest tb_cache_key(const TbCacheSegment *segment, uint32_t flags,
                       uint32_t cflags);

#endif
