/*
 * The kernel's asynchronous I/O
 *
 * Its structs are the same on all little-endian 64-bit machines, so the guest
 * gets the host's own ring.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/aio_abi.h>
#include <sys/syscall.h>
#include "linux-user/io/aio.h"
#include "linux-user/io/waiting.h"
#include "linux-user/memory/sharing.h"

/* The kernel takes no more at once than its ring holds. */
#define MOST_EVENTS (1 << 20)

abi_long aio_setup(const Call *call)
{
    abi_long result;

    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    result = get_errno(syscall(SYS_io_setup, call->arg[0],
                               call_output(call->arg[1],
                                           sizeof(aio_context_t))));
    if (!result) {
        /* A program may read the ring while the kernel fills it. */
        sharing_needs_order();
    }
    return result;
}

abi_long aio_destroy(const Call *call)
{
    return get_errno(syscall(SYS_io_destroy, call->arg[0]));
}

static void allow_outputs(abi_ulong address)
{
    const struct iocb *request = lock_user(VERIFY_WRITE, address,
                                           sizeof(*request), true);

    if (request && request->aio_lio_opcode == IOCB_CMD_PREAD) {
        call_output(request->aio_buf, request->aio_nbytes);
    } else if (request && request->aio_lio_opcode == IOCB_CMD_PREADV) {
        call_output_vector(request->aio_buf, request->aio_nbytes);
    }
}

abi_long aio_submit(const Call *call)
{
    abi_ulong request;

    for (abi_long i = 0; i < MIN(call->arg[1], MOST_EVENTS) &&
         !get_user_ual(request, call->arg[2] + i * sizeof(request)); i++) {
        allow_outputs(request);
    }
    return get_errno(syscall(SYS_io_submit, call->arg[0], call->arg[1],
                             call->arg[2]));
}

abi_long aio_cancel_request(const Call *call)
{
    return get_errno(syscall(SYS_io_cancel, call->arg[0], call->arg[1],
                             call->arg[2]));
}

abi_long aio_get_events(const Call *call)
{
    const abi_long *arg = call->arg;
    WaitMask mask = { 0 };
    abi_long result;

    if (call->number == TARGET_NR_io_pgetevents && arg[5] &&
        copy_from_user(&mask, arg[5], sizeof(mask))) {
        return -TARGET_EFAULT;
    }
    result = waiting_begin(&mask);
    if (result) {
        return result;
    }
    /* The count may be more than there is room for, if fewer come. */
    call_output(arg[3], MIN((abi_ulong)arg[2], MOST_EVENTS) *
                        sizeof(struct io_event));
    result = call_kernel(mask.set ? __NR_io_pgetevents : __NR_io_getevents,
                         arg[0], arg[1], arg[2], arg[3], arg[4], &mask);
    return waiting_end(&mask, result);
}
