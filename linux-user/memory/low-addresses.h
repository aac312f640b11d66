/*
 * Keeping the host's addresses within the guest's 47 bits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_LOW_ADDRESSES_H
#define LINUX_USER_MEMORY_LOW_ADDRESSES_H

#include <stdbool.h>

#define LOW_ADDRESS_BITS 47

/* Returns the size of the host's address space, at most LOW_ADDRESS_BITS. */
int low_addresses_bits(void);

/*
 * Asks that the next exec, which must be of an emulator, be laid out low.
 * Returns false if it will not be. If the exec fails, withdraw the request.
 */
bool low_addresses_request(void);
void low_addresses_withdraw(void);

#endif
