/*
 * The signal mask that a call puts in force while it waits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_WAITING_H
#define LINUX_USER_IO_WAITING_H

#include "linux-user/task/call.h"
#include "signal-common.h"

typedef struct WaitMask {
    uintptr_t set;              /* may be NULL */
    size_t size;
} WaitMask;

/* Makes the guest's @mask the host's. Returns 0 or a negative errno. */
static inline abi_long waiting_begin(WaitMask *mask)
{
    sigset_t *host;
    int error;

    if (!mask->set) {
        return 0;
    }
    error = process_sigsuspend_mask(&host, mask->set, mask->size);
    if (!error) {
        *mask = (WaitMask) { (uintptr_t)host, SIGSET_T_SIZE };
    }
    return error;
}

static inline abi_long waiting_end(const WaitMask *mask, abi_long result)
{
    if (mask->set) {
        finish_sigsuspend_mask(result);
    }
    return result;
}

#endif
