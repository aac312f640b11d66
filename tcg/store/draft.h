/*
 * Drafts: how an image gets into a store
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_DRAFT_H
#define TCG_STORE_DRAFT_H

#include "tcg/store/store.h"

/*
 * Waits to become the only writer of an image, and returns a draft, or -1.
 * Publishing or discarding it lets the next writer in.
 */
int tbc_store_begin_draft(TbcStore *store, TbcDigest key, TbcError *error);
bool tbc_store_publish(TbcStore *store, int draft, const TbcImage *image,
                       TbcError *error);
void tbc_store_discard(TbcStore *store, int draft, TbcDigest key);

#endif
