/*
 * The index of the installed LIDs, kept in the user's cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_KEPT_INDEX_H
#define LINUX_USER_PASSTHROUGH_KEPT_INDEX_H

#include "tcg/store/store.h"

/* For LidSearch. */
GString *lid_index_recall(const GString *key);
void lid_index_remember(const GString *key, const GString *index);

/* Writes what was remembered, now that the cache is known to be in use. */
void lid_index_save(TbcStore *store);

#endif
