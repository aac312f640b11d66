/*
 * System calls that QEMU lacks, and that the host can take almost as they are
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CALLS_PLAIN_H
#define LINUX_USER_CALLS_PLAIN_H

#include "linux-user/task/call.h"

/* X(name, a bit for each argument that the kernel may write through) */
#define PLAIN_CALLS(X)                  \
    X(add_key, 0)                       \
    X(request_key, 0)                   \
    X(keyctl, 0)                        \
    X(mbind, 0)                         \
    X(set_mempolicy, 0)                 \
    X(get_mempolicy, 1 << 0 | 1 << 1)   \
    X(migrate_pages, 0)                 \
    X(move_pages, 1 << 4)               \
    X(mlock2, 0)                        \
    X(fanotify_mark, 0)                 \
    X(quotactl, 1 << 3)                 \
    X(quotactl_fd, 1 << 3)              \
    X(process_mrelease, 0)              \
    X(futex_waitv, 0)                   \
    X(set_mempolicy_home_node, 0)       \
    X(cachestat, 1 << 2)                \
    X(futex_wake, 0)                    \
    X(futex_wait, 0)                    \
    X(futex_requeue, 0)                 \
    X(statmount, 1 << 1)                \
    X(listmount, 1 << 1)                \
    X(lsm_get_self_attr, 1 << 1 | 1 << 2) \
    X(lsm_set_self_attr, 0)             \
    X(lsm_list_modules, 1 << 0 | 1 << 1) \
    X(fanotify_init, 0)

CallHandler plain_call, plain_process_memory, plain_epoll_pwait2;

#endif
