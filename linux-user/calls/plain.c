/*
 * System calls that QEMU lacks, and that the host can take almost as they are
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/epoll.h>
#include <sys/syscall.h>
#include "linux-user/calls/plain.h"
#include "linux-user/io/waiting.h"
#include "fd-trans.h"

#define MOST_EVENTS_AT_ONCE 1024

static int host_number(int number)
{
    switch (number) {
#define OLD(name) case TARGET_NR_##name: return __NR_##name;
    OLD(add_key) OLD(request_key) OLD(keyctl) OLD(mbind) OLD(set_mempolicy)
    OLD(get_mempolicy) OLD(migrate_pages) OLD(move_pages) OLD(mlock2)
    OLD(fanotify_init) OLD(fanotify_mark) OLD(quotactl)
    OLD(process_vm_readv) OLD(process_vm_writev)
    default:
        /* Linux numbers its newer calls alike on all machines. */
        assert(number >= TARGET_NR_pidfd_send_signal);
        return number;
    }
}

static unsigned outputs_of(int number)
{
    switch (number) {
#define OUTPUTS(name, outputs) case TARGET_NR_##name: return outputs;
    PLAIN_CALLS(OUTPUTS)
    default:
        return 0;
    }
}

abi_long plain_call(const Call *call)
{
    Call host = *call;
    abi_long *arg = host.arg, result;

    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    for (int i = 0; i < ARRAY_SIZE(call->arg); i++) {
        if (outputs_of(call->number) >> i & 1) {
            call_output(arg[i], 1);
        }
    }
    if (call->number == TARGET_NR_fanotify_init) {
        arg[1] = (unsigned)call_host_open_flags(arg[1]);
    }
    result = call_kernel(host_number(call->number), arg[0], arg[1], arg[2],
                         arg[3], arg[4], arg[5]);
    if (call->number == TARGET_NR_fanotify_init) {
        fd_trans_unregister(result);
    }
    return result;
}

abi_long plain_process_memory(const Call *call)
{
    if (call->number == TARGET_NR_process_vm_readv) {
        call_output_vector(call->arg[1], call->arg[2]);
    } else if ((pid_t)call->arg[0] == getpid()) {
        call_output_vector(call->arg[3], call->arg[4]);
    }
    return plain_call(call);
}

abi_long plain_epoll_pwait2(const Call *call)
{
    struct epoll_event events[MOST_EVENTS_AT_ONCE];
    int count = call->arg[2];
    WaitMask mask = { call->arg[4], call->arg[5] };
    struct target_epoll_event *guest;
    abi_long result;

    if (count <= 0 || count > INT_MAX / sizeof(*guest)) {
        return -TARGET_EINVAL;
    }
    count = MIN(count, ARRAY_SIZE(events));
    guest = lock_user(VERIFY_WRITE, call->arg[1], count * sizeof(*guest), false);
    result = guest ? waiting_begin(&mask) : -TARGET_EFAULT;
    if (result) {
        return result;
    }
    result = call_kernel(host_number(call->number), call->arg[0], events, count,
                         call_input(call->arg[3], sizeof(struct timespec)),
                         mask.set, mask.size);
    for (int i = 0; i < result; i++) {
        guest[i].events = events[i].events;
        guest[i].data.u64 = events[i].data.u64;
    }
    return waiting_end(&mask, result);
}
