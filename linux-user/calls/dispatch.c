/*
 * Sends each system call to our handler, or else to QEMU's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "linux-user/calls/dispatch.h"
#include "linux-user/calls/plain.h"
#include "linux-user/calls/prctl.h"
#include "linux-user/io/aio.h"
#include "linux-user/io/controls.h"
#include "linux-user/io/sockets.h"
#include "linux-user/io/uring.h"
#include "linux-user/limits/limits.h"
#include "linux-user/limits/mappings.h"
#include "linux-user/proc/exe.h"
#include "linux-user/proc/open.h"
#include "linux-user/clone/clone.h"
#include "linux-user/process/exec.h"
#include "linux-user/process/spare.h"
#include "linux-user/sandbox/landlock.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/task/qemu-calls.h"
#include "linux-user/task/robust-list.h"
#include "linux-user/trace/tracer.h"

static abi_long map(const Call *call)
{
    return uring_mapped(call, mappings_mmap(call));
}

static abi_long change_root(const Call *call)
{
    spare_prepare();
    return call_qemu(call);
}

static abi_long restrict_self(const Call *call)
{
    spare_prepare();
    return landlock_restrict_self(call);
}

/* scripts/syscall-table reads these rows. */
static CallHandler *const handlers[] = {
    [TARGET_NR_openat] = proc_open,
    [TARGET_NR_openat2] = proc_open,
    [TARGET_NR_readlinkat] = proc_exe_readlink,
    [TARGET_NR_newfstatat] = proc_exe_stat,
    [TARGET_NR_statx] = proc_exe_stat,

    [TARGET_NR_prctl] = prctl_call,
    [TARGET_NR_seccomp] = seccomp_call,
    [TARGET_NR_landlock_create_ruleset] = landlock_create_ruleset,
    [TARGET_NR_landlock_add_rule] = landlock_add_rule,
    [TARGET_NR_landlock_restrict_self] = restrict_self,
    [TARGET_NR_chroot] = change_root,
    [TARGET_NR_pivot_root] = change_root,

    [TARGET_NR_set_robust_list] = robust_list_set,
    [TARGET_NR_get_robust_list] = robust_list_get,

    [TARGET_NR_clone] = clone_call,
    [TARGET_NR_clone3] = clone_call,
    [TARGET_NR_exit] = clone_exit,
    [TARGET_NR_exit_group] = clone_exit,
    [TARGET_NR_unshare] = clone_change_namespaces,
    [TARGET_NR_setns] = clone_change_namespaces,
    [TARGET_NR_execve] = exec_call,
    [TARGET_NR_execveat] = exec_call,

    [TARGET_NR_io_setup] = aio_setup,
    [TARGET_NR_io_destroy] = aio_destroy,
    [TARGET_NR_io_submit] = aio_submit,
    [TARGET_NR_io_cancel] = aio_cancel_request,
    [TARGET_NR_io_getevents] = aio_get_events,
    [TARGET_NR_io_pgetevents] = aio_get_events,
    [TARGET_NR_io_uring_setup] = uring_setup,
    [TARGET_NR_io_uring_enter] = uring_enter,
    [TARGET_NR_io_uring_register] = uring_register,

    [TARGET_NR_getrlimit] = limits_getrlimit,
    [TARGET_NR_setrlimit] = limits_setrlimit,
    [TARGET_NR_prlimit64] = limits_prlimit,
    [TARGET_NR_mmap] = map,
    [TARGET_NR_mremap] = mappings_mremap,
    [TARGET_NR_mprotect] = mappings_mprotect,
    [TARGET_NR_brk] = mappings_brk,
    [TARGET_NR_shmat] = mappings_shmat,

    [TARGET_NR_socket] = sockets_socket,
    [TARGET_NR_setsockopt] = sockets_setsockopt,
    [TARGET_NR_getsockopt] = sockets_getsockopt,
    [TARGET_NR_recvmmsg] = sockets_recvmmsg,
    [TARGET_NR_ioctl] = controls_ioctl,
    [TARGET_NR_fcntl] = controls_fcntl,

    [TARGET_NR_ptrace] = tracer_ptrace,
    [TARGET_NR_wait4] = tracer_wait4,
    [TARGET_NR_waitid] = tracer_waitid,

    [TARGET_NR_process_vm_readv] = plain_process_memory,
    [TARGET_NR_process_vm_writev] = plain_process_memory,
    [TARGET_NR_epoll_pwait2] = plain_epoll_pwait2,
    [TARGET_NR_mq_notify] = plain_mq_notify,

#ifdef TARGET_NR_open
    /* Newer architectures have none of these. */
    [TARGET_NR_open] = proc_open,
    [TARGET_NR_readlink] = proc_exe_readlink,
    [TARGET_NR_stat] = proc_exe_stat,
    [TARGET_NR_fork] = clone_call,
    [TARGET_NR_vfork] = clone_call,
#endif
};

abi_long calls_dispatch(CPUArchState *env, int number, abi_long arg1,
                        abi_long arg2, abi_long arg3, abi_long arg4,
                        abi_long arg5, abi_long arg6, abi_long arg7,
                        abi_long arg8)
{
    bool has_row = (unsigned)number < ARRAY_SIZE(handlers) && handlers[number];
    CallHandler *handler = has_row ? handlers[number] : plain_handler(number);

    if (handler) {
        return handler(&(Call) {
            env, number, { arg1, arg2, arg3, arg4, arg5, arg6 }
        });
    }
    return do_syscall1(env, number, arg1, arg2, arg3, arg4, arg5, arg6, arg7,
                       arg8);
}
