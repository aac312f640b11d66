/*
 * Netlink, socket options and network ioctls, which need no conversion
 *
 * QEMU converts those that it knows and refuses the rest. But their numbers and
 * structs are the same on the guest and the host, so the kernel can have them
 * all as they are.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/syscall.h>
#include "linux-user/io/sockets.h"
#include "fd-trans.h"

QEMU_BUILD_BUG_ON(SOL_SOCKET != TARGET_SOL_SOCKET ||
                  SO_RCVTIMEO != TARGET_SO_RCVTIMEO ||
                  SOCK_NONBLOCK != TARGET_SOCK_NONBLOCK ||
                  (int)SOCK_DGRAM != (int)TARGET_SOCK_DGRAM);

#define FIRST_NETWORK_IOCTL SIOCADDRT
#define LAST_NETWORK_IOCTL 0x8bff       /* of the wireless extensions */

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

abi_long sockets_ioctl(const Call *call)
{
    unsigned request = call->arg[1];

    if (request < FIRST_NETWORK_IOCTL || request > LAST_NETWORK_IOCTL ||
        !call_shares_addresses()) {
        return call_qemu(call);
    }
    call_output(call->arg[2], sizeof(struct ifreq));
    return call_kernel(__NR_ioctl, call->arg[0], request, call->arg[2]);
}
