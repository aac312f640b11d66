/*
 * Where the guest's mappings may lie
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_ADDRESS_SPACE_H
#define LINUX_USER_MEMORY_ADDRESS_SPACE_H

#include "linux-user/memory/low-addresses.h"

/* The host may have more addresses than the guest's CPU. */
static inline bool guest_range_is_mappable(abi_ulong start, abi_ulong size)
{
    uint64_t end = (UINT64_C(1) << LOW_ADDRESS_BITS) - TARGET_PAGE_SIZE;

    return guest_range_valid_untagged(start, size) &&
           start <= end && size <= end - start;
}

/*
 * Returns an address for programs that the host has, with room for a heap. A
 * host with 47 bits puts the emulator at the usual one, or soon after it.
 */
static inline abi_ulong address_for_program(abi_ulong usual)
{
    uint64_t end = UINT64_C(1) << low_addresses_bits();

    return usual < end ? ROUND_DOWN(usual, end >> 7) : end / 2;
}

#endif
