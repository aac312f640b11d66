/*
 * Preferred addresses for guest objects
 *
 * Translated code holds absolute guest addresses, so an object must load at
 * the same one in every process.  Each gets its own, drawn from a store's seed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_PLACEMENT_H
#define TCG_IMAGE_PLACEMENT_H

#include "tcg/image/digest.h"

/* An object whose address is taken has others, with images of their own. */
#define TBC_PLACEMENT_CHOICES   4
#define TBC_IDENTITY_BYTES      4096

/* Tells files apart cheaply.  It does not vouch for their content. */
TbcDigest tbc_object_identity(const void *head, uint64_t file_size);

/* Returns 0 if @size is too large.  @address_bits is the host's. */
uint64_t tbc_preferred_address(TbcDigest seed, TbcDigest identity, int choice,
                               uint64_t size, int address_bits);

bool tbc_is_preferred_address(uint64_t address, int address_bits);

#endif
