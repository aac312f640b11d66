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
#include "user/signal.h"

#define MOST_EVENTS_AT_ONCE 1024

typedef struct PlainCall {
    int host_number;
    unsigned outputs;           /* a bit for each argument that is one */
} PlainCall;

/* Linux numbers its newer calls alike on all machines. */
#define NEWER(name) (TARGET_NR_##name)

/* scripts/syscall-table reads these rows. */
static const PlainCall calls[] = {
    [TARGET_NR_add_key] = { __NR_add_key },
    [TARGET_NR_request_key] = { __NR_request_key },
    [TARGET_NR_keyctl] = { __NR_keyctl },
    [TARGET_NR_mbind] = { __NR_mbind },
    [TARGET_NR_set_mempolicy] = { __NR_set_mempolicy },
    [TARGET_NR_get_mempolicy] = { __NR_get_mempolicy, BIT(0) | BIT(1) },
    [TARGET_NR_migrate_pages] = { __NR_migrate_pages },
    [TARGET_NR_move_pages] = { __NR_move_pages, BIT(4) },
    [TARGET_NR_mlock2] = { __NR_mlock2 },
    [TARGET_NR_fanotify_init] = { __NR_fanotify_init },
    [TARGET_NR_fanotify_mark] = { __NR_fanotify_mark },
    [TARGET_NR_quotactl] = { __NR_quotactl, BIT(3) },
    [TARGET_NR_process_vm_readv] = { __NR_process_vm_readv },
    [TARGET_NR_process_vm_writev] = { __NR_process_vm_writev },
    [TARGET_NR_quotactl_fd] = { NEWER(quotactl_fd), BIT(3) },
    [TARGET_NR_memfd_secret] = { NEWER(memfd_secret) },
    [TARGET_NR_process_mrelease] = { NEWER(process_mrelease) },
    [TARGET_NR_futex_waitv] = { NEWER(futex_waitv) },
    [TARGET_NR_futex_wake] = { NEWER(futex_wake) },
    [TARGET_NR_futex_wait] = { NEWER(futex_wait) },
    [TARGET_NR_futex_requeue] = { NEWER(futex_requeue) },
    [TARGET_NR_set_mempolicy_home_node] = { NEWER(set_mempolicy_home_node) },
    [TARGET_NR_cachestat] = { NEWER(cachestat), BIT(2) },
    [TARGET_NR_statmount] = { NEWER(statmount), BIT(1) },
    [TARGET_NR_listmount] = { NEWER(listmount), BIT(1) },
    [TARGET_NR_lsm_get_self_attr] = { NEWER(lsm_get_self_attr), BIT(2) },
    [TARGET_NR_lsm_set_self_attr] = { NEWER(lsm_set_self_attr) },
    [TARGET_NR_lsm_list_modules] = { NEWER(lsm_list_modules), BIT(1) },
};

static abi_long plain_call(const Call *call)
{
    const PlainCall *plain = &calls[call->number];
    Call host = *call;
    abi_long *arg = host.arg, result;

    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    for (int i = 0; i < ARRAY_SIZE(call->arg); i++) {
        if (plain->outputs & BIT(i)) {
            call_output(arg[i], 1);
        }
    }
    if (call->number == TARGET_NR_fanotify_init) {
        arg[1] = (unsigned)call_host_open_flags(arg[1]);
    }
    result = call_kernel(plain->host_number, arg[0], arg[1], arg[2], arg[3],
                         arg[4], arg[5]);
    if (call->number == TARGET_NR_fanotify_init ||
        call->number == TARGET_NR_memfd_secret) {
        fd_trans_unregister(result);
    }
    return result;
}

CallHandler *plain_handler(int number)
{
    return (unsigned)number < ARRAY_SIZE(calls) && calls[number].host_number ?
           plain_call : NULL;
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
    guest =
        lock_user(VERIFY_WRITE, call->arg[1], count * sizeof(*guest), false);
    result = guest ? waiting_begin(&mask) : -TARGET_EFAULT;
    if (result) {
        return result;
    }
    result = call_kernel(NEWER(epoll_pwait2), call->arg[0], events, count,
                         call_input(call->arg[3], sizeof(struct timespec)),
                         mask.set, mask.size);
    for (int i = 0; i < result; i++) {
        guest[i].events = events[i].events;
        guest[i].data.u64 = events[i].data.u64;
    }
    return waiting_end(&mask, result);
}

abi_long plain_mq_notify(const Call *call)
{
    struct sigevent event;

    if (!call->arg[1]) {
        return call_kernel(__NR_mq_notify, call->arg[0], NULL);
    }
    if (copy_from_user(&event, call->arg[1], sizeof(event))) {
        return -TARGET_EFAULT;
    }
    if (event.sigev_notify == SIGEV_SIGNAL) {
        event.sigev_signo = target_to_host_signal(event.sigev_signo);
    } else if (event.sigev_notify == SIGEV_THREAD) {
        /* The "signal" is a netlink socket, which is sent this cookie. */
        event.sigev_value.sival_ptr =
            call_input((uintptr_t)event.sigev_value.sival_ptr, 1);
    }
    return call_kernel(__NR_mq_notify, call->arg[0], &event);
}
