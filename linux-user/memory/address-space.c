/*
 * Where the guest's mappings may lie
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/memory/address-space.h"
#include "linux-user/memory/low-addresses.h"

bool guest_range_is_mappable(abi_ulong start, abi_ulong size)
{
    uint64_t end = BIT_ULL(guest_machine->address_bits) - TARGET_PAGE_SIZE;

    return guest_range_valid_untagged(start, size) &&
           start <= end && size <= end - start;
}

/* A host with as many bits puts the emulator at the usual one, or after it. */
abi_ulong address_for_program(abi_ulong usual)
{
    uint64_t end = BIT_ULL(low_addresses_bits());

    return usual < end ? ROUND_DOWN(usual, end >> 7) : end / 2;
}
