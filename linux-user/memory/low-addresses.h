/*
 * Keeping the host's addresses within the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_LOW_ADDRESSES_H
#define LINUX_USER_MEMORY_LOW_ADDRESSES_H

#include <stdbool.h>

/* Returns the size of the address space that both host and guest have. */
int low_addresses_bits(void);

/*
 * Asks that the next exec, which must be of an emulator, be laid out low.
 * Returns false if it will not be. If the exec fails, withdraw the request.
 */
bool low_addresses_request(void);
void low_addresses_withdraw(void);

#endif
