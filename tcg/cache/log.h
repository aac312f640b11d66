/*
 * The cache's item for -d
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_CACHE_LOG_H
#define TCG_CACHE_LOG_H

#define LOG_TBCACHE (1 << 30)

#define log_cache(format, ...) \
    qemu_log_mask(LOG_TBCACHE, "tbcache: " format "\n", ##__VA_ARGS__)

#endif
