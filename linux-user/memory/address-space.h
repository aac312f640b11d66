/*
 * Where the guest's mappings may lie
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_ADDRESS_SPACE_H
#define LINUX_USER_MEMORY_ADDRESS_SPACE_H

#include "user/abitypes.h"

/* The host may have more addresses than the guest's CPU. */
bool guest_range_is_mappable(abi_ulong start, abi_ulong size);

/* Returns an address for programs that the host has, with room for a heap. */
abi_ulong address_for_program(abi_ulong usual);

#endif
