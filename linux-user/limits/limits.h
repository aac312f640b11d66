/*
 * RLIMIT_AS, RLIMIT_DATA and RLIMIT_STACK, which bind the guest alone
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_LIMITS_LIMITS_H
#define LINUX_USER_LIMITS_LIMITS_H

#include "linux-user/task/call.h"
#include "linux-user/task/record.h"

CallHandler limits_getrlimit, limits_setrlimit, limits_prlimit;

/* The calling process's, by LIMIT_AS and so on. */
MemoryLimit *limits_own(void);

/* The soft limit, if the guest has set one; else RLIM_INFINITY. */
static inline rlim_t limits_in_force(int limit)
{
    const MemoryLimit *own = &limits_own()[limit];

    return own->is_set ? own->value.rlim_cur : RLIM_INFINITY;
}

/* Call first: makes the guest's own what soft limits the emulator can lift. */
void limits_adopt(void);

void limits_carry(GPtrArray *command);
void limits_restore(void);

/* Around an exec by the kernel, whose program the host's limits must bind. */
void limits_impose_on_host(struct rlimit saved[LIMIT_COUNT]);
void limits_lift_from_host(const struct rlimit saved[LIMIT_COUNT]);

#endif
