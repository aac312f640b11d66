/*
 * The requests of ioctl and fcntl that QEMU does not know
 *
 * Their numbers and structs are the same on the guest and the host, so the
 * kernel can have them as they are.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include "linux-user/io/controls.h"

#define FIRST_NETWORK_IOCTL SIOCADDRT
#define LAST_NETWORK_IOCTL 0x8bff       /* of the wireless extensions */

enum { TERMINAL_TYPE = 'T', USERFAULTFD_TYPE = 0xaa, KVM_TYPE = 0xae };

enum {
    DUPFD_QUERY = 1027,
    CREATED_QUERY = 1028,
    GET_RW_HINT = 1035,
    SET_RW_HINT = 1036,
};

static abi_long kernel_ioctl(const Call *call, size_t size)
{
    call_output(call->arg[2], size);
    return call_kernel(__NR_ioctl, call->arg[0], call->arg[1], call->arg[2]);
}

static bool is_worth_asking_again(unsigned request)
{
    switch (_IOC_TYPE(request)) {
    case TERMINAL_TYPE:         /* each isatty() of a file would ask twice */
        return _IOC_SIZE(request);
    case USERFAULTFD_TYPE:      /* these would act on the emulator's machine */
    case KVM_TYPE:
        return false;
    default:
        return true;
    }
}

abi_long controls_ioctl(const Call *call)
{
    unsigned request = call->arg[1];
    abi_long result;

    if (!call_shares_addresses()) {
        return call_qemu(call);
    }
    if (request >= FIRST_NETWORK_IOCTL && request <= LAST_NETWORK_IOCTL) {
        return kernel_ioctl(call, sizeof(struct ifreq));
    }
    result = call_qemu(call);
    return result == -TARGET_ENOTTY && is_worth_asking_again(request) ?
           kernel_ioctl(call, MAX(_IOC_SIZE(request), 1)) : result;
}

abi_long controls_fcntl(const Call *call)
{
    const abi_long *arg = call->arg;

    switch ((int)arg[1]) {
    case DUPFD_QUERY:
    case CREATED_QUERY:
        return call_kernel(__NR_fcntl, arg[0], arg[1], arg[2]);
    case GET_RW_HINT:
        return call_kernel(__NR_fcntl, arg[0], arg[1],
                           call_output(arg[2], sizeof(uint64_t)));
    case SET_RW_HINT:
        return call_kernel(__NR_fcntl, arg[0], arg[1],
                           call_input(arg[2], sizeof(uint64_t)));
    default:
        return call_qemu(call);
    }
}
