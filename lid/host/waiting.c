/*
 * Telling where in the C library a native call may be stopped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/futex.h>
#include <sys/syscall.h>
#include "lid/host/host.h"
#include "lid/host/waiting.h"

#define CONTENDED 2             /* the value of a glibc lock that has waiters */

/* A library's mutex looks just like the locks in malloc and stdio. */
static bool awaits_lock(const ucontext_t *uc)
{
    return (int)lid_host_syscall_argument(uc, 1) == FUTEX_WAIT_PRIVATE &&
           (int)lid_host_syscall_argument(uc, 2) == CONTENDED;
}

static bool awaits_event(const ucontext_t *uc)
{
    int command = (int)lid_host_syscall_argument(uc, 1) & FUTEX_CMD_MASK;

    return command == FUTEX_WAIT_BITSET ||
           (command == FUTEX_WAIT && !awaits_lock(uc));
}

/* Waits that the kernel never restarts, such as poll, show as EINTR. */
bool lid_is_ordinary_wait(const ucontext_t *uc)
{
    switch (lid_host_next_syscall(uc)) {
    case -1:
        return lid_host_got_eintr(uc) && !awaits_lock(uc);
    case SYS_futex:
        return awaits_event(uc);
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_fcntl:
    case SYS_flock:
    case SYS_ioctl:
    case SYS_mq_timedreceive:
    case SYS_mq_timedsend:
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmmsg:
    case SYS_recvmsg:
    case SYS_sendfile:
    case SYS_sendmmsg:
    case SYS_sendmsg:
    case SYS_sendto:
    case SYS_splice:
    case SYS_wait4:
    case SYS_waitid:
    case SYS_write:
    case SYS_writev:
        return true;
    default:
        return false;
    }
}
