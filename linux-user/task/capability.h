/*
 * The calling thread's capabilities
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_CAPABILITY_H
#define LINUX_USER_TASK_CAPABILITY_H

#include <linux/capability.h>
#include <sys/syscall.h>

/* In its own user namespace. */
static inline bool task_is_capable(int capability)
{
    struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

    return !syscall(SYS_capget, &header, sets) &&
           (sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability));
}

#endif
