/*
 * Netlink and socket options, which need no conversion, and recvmmsg
 *
 * QEMU converts those that it knows and refuses the rest. But their numbers and
 * structs are the same on the guest and the host, so the kernel can have them
 * all as they are.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/timer.h"
#include "linux-user/io/sockets.h"
#include "fd-trans.h"

QEMU_BUILD_BUG_ON(SOL_SOCKET != TARGET_SOL_SOCKET ||
                  SO_RCVTIMEO != TARGET_SO_RCVTIMEO ||
                  SOCK_NONBLOCK != TARGET_SOCK_NONBLOCK ||
                  (int)SOCK_DGRAM != (int)TARGET_SOCK_DGRAM);

abi_long sockets_socket(const Call *call)
{
    abi_long fd;

    if ((int)call->arg[0] != AF_NETLINK) {
        return call_qemu(call);
    }
    fd = get_errno(socket(AF_NETLINK, call->arg[1], call->arg[2]));
    fd_trans_unregister(fd);
    return fd;
}

abi_long sockets_setsockopt(const Call *call)
{
    const abi_long *arg = call->arg;

    /* Some values hold pointers, as a filter does. */
    if (!call_shares_addresses()) {
        return call_qemu(call);
    }
    return get_errno(syscall(SYS_setsockopt, arg[0], arg[1], arg[2],
                             call_input(arg[3], MAX((int)arg[4], 0) ? 1 : 0),
                             arg[4]));
}

abi_long sockets_getsockopt(const Call *call)
{
    const abi_long *arg = call->arg;
    int size;

    if (!call_shares_addresses()) {
        return call_qemu(call);
    }
    if (!get_user_s32(size, arg[4]) && size > 0) {
        call_output(arg[3], size);
    }
    return get_errno(syscall(SYS_getsockopt, arg[0], arg[1], arg[2], arg[3],
                             call_output(arg[4], sizeof(size))));
}

/* QEMU ignores the timeout, which Linux checks after each message. */
abi_long sockets_recvmmsg(const Call *call)
{
    struct timespec left;
    Call one = *call;
    int64_t start = get_clock();
    unsigned count = MIN((unsigned)call->arg[2], IOV_MAX), received = 0;
    int64_t allowed, remaining;

    if (!call->arg[4]) {
        return call_qemu(call);
    }
    if (copy_from_user(&left, call->arg[4], sizeof(left))) {
        return -TARGET_EFAULT;
    }
    if (left.tv_sec < 0 || (uint64_t)left.tv_nsec >= NANOSECONDS_PER_SECOND) {
        return -TARGET_EINVAL;
    }
    allowed = MIN(left.tv_sec, UINT32_MAX) * NANOSECONDS_PER_SECOND +
              left.tv_nsec;
    one.arg[2] = MIN(count, 1);
    do {
        abi_long result = call_qemu(&one);

        if (result <= 0) {
            return received ?: result;
        }
        remaining = MAX(allowed - (get_clock() - start), 0);
        left.tv_sec = remaining / NANOSECONDS_PER_SECOND;
        left.tv_nsec = remaining % NANOSECONDS_PER_SECOND;
        copy_to_user(call->arg[4], &left, sizeof(left));
        one.arg[1] += sizeof(struct target_mmsghdr);
        one.arg[3] |= one.arg[3] & MSG_WAITFORONE ? MSG_DONTWAIT : 0;
    } while (++received < count && remaining);
    return received;
}
