/*
 * Preferred addresses for guest objects
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include "tcg/image/placement.h"

/* The largest host page. */
#define ALIGNMENT (64 << 10)

/*
 * With 47 bits the zone is 0x7e80'0000'0000 to 0x7f00'0000'0000: just below
 * the kernel's own choices, and still where the sanitizers expect libraries.
 */
static uint64_t zone_size(int address_bits)
{
    return UINT64_C(1) << (address_bits - 8);
}

static uint64_t zone_start(int address_bits)
{
    return (UINT64_C(1) << address_bits) - 3 * zone_size(address_bits);
}

TbcDigest tbc_object_identity(const void *head, uint64_t file_size)
{
    TbcDigest identity = { 0 };

    tbc_digest_add_value(&identity, file_size);
    tbc_digest_add(&identity, head, MIN(file_size, TBC_IDENTITY_BYTES));
    return identity;
}

uint64_t tbc_preferred_address(TbcDigest seed, TbcDigest identity, int choice,
                               uint64_t size, int address_bits)
{
    uint64_t room = zone_size(address_bits);

    if (size >= room) {
        return 0;
    }
    tbc_digest_add_value(&seed, identity);
    tbc_digest_add_value(&seed, choice);
    return zone_start(address_bits) + (seed.low % (room - size) & -ALIGNMENT);
}

bool tbc_is_preferred_address(uint64_t address, int address_bits)
{
    return address - zone_start(address_bits) < zone_size(address_bits);
}
