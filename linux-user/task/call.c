/*
 * A system call of the guest's, and the ways to have it done
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/task/call.h"
#include "linux-user/task/qemu-calls.h"

#define BAD_POINTER ((void *)-4096L)

/* The C library hides it where it is implied. */
#ifdef HOST_AARCH64
#define HOST_O_LARGEFILE 0400000
#else
#define HOST_O_LARGEFILE 0100000
#endif

QEMU_BUILD_BUG_ON(HOST_BIG_ENDIAN != TARGET_BIG_ENDIAN ||
                  HOST_LONG_BITS != TARGET_ABI_BITS ||
                  ENOSYS != TARGET_ENOSYS || EAGAIN != TARGET_EAGAIN);

/* The other flags have one value on all the machines that we support. */
static const struct {
    int guest, host;
} open_flags[] = {
    { TARGET_O_DIRECT, O_DIRECT },
    { TARGET_O_DIRECTORY, O_DIRECTORY },
    { TARGET_O_LARGEFILE, HOST_O_LARGEFILE },
    { TARGET_O_NOFOLLOW, O_NOFOLLOW },
};

abi_long call_qemu(const Call *call)
{
    const abi_long *arg = call->arg;

    return do_syscall1(call->env, call->number, arg[0], arg[1], arg[2], arg[3],
                       arg[4], arg[5], 0, 0);
}

void *call_input(abi_ulong address, size_t size)
{
    return address ? lock_user(VERIFY_READ, address, size, true) ?: BAD_POINTER
                   : NULL;
}

void *call_output(abi_ulong address, size_t size)
{
    return address ? lock_user(VERIFY_WRITE, address, size, true) ?: BAD_POINTER
                   : NULL;
}

void *call_string(abi_ulong address)
{
    return address ? lock_user_string(address) ?: BAD_POINTER : NULL;
}

void call_output_vector(abi_ulong vector, size_t count)
{
    const struct iovec *parts = count > IOV_MAX ? NULL :
        lock_user(VERIFY_READ, vector, count * sizeof(*parts), true);

    for (size_t i = 0; parts && i < count; i++) {
        call_output((uintptr_t)parts[i].iov_base, parts[i].iov_len);
    }
}

static int convert_open_flags(int flags, bool to_host)
{
    int kept = flags, converted = 0;

    for (int i = 0; i < ARRAY_SIZE(open_flags); i++) {
        int from = to_host ? open_flags[i].guest : open_flags[i].host;
        int to = to_host ? open_flags[i].host : open_flags[i].guest;

        kept &= ~from;
        converted |= flags & from ? to : 0;
    }
    return kept | converted;
}

int call_host_open_flags(int guest_flags)
{
    return convert_open_flags(guest_flags, true);
}

int call_guest_open_flags(int host_flags)
{
    return convert_open_flags(host_flags, false);
}
