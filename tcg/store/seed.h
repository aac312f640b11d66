/*
 * A store's seed, from which guest objects get their addresses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_SEED_H
#define TCG_STORE_SEED_H

#include "tcg/store/store.h"

bool tbc_store_read_seed(TbcStore *store, TbcDigest *seed, TbcError *error);
bool tbc_store_make_seed(TbcStore *store, TbcDigest *seed, TbcError *error);

#endif
