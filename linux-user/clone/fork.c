/*
 * A child with a copy of this process's memory, whatever its other flags
 *
 * QEMU does the work of a fork, and calls fork_host() in place of the C
 * library's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/prctl.h>
#include <sys/syscall.h>
#include "linux-user/clone/clone.h"
#include "linux-user/clone/fork.h"
#include "linux-user/task/lazy-rcu.h"
#include "linux-user/trace/tracee.h"
#include "fd-trans.h"
#include "signal-common.h"
#include "user/signal.h"

#define QEMUS_FLAGS (CLONE_VM | CLONE_VFORK | CLONE_SETTLS | \
                     CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | \
                     CLONE_CHILD_CLEARTID)
#define IGNORED_FLAGS (CLONE_DETACHED | CLONE_IO | CLONE_PTRACE | \
                       CLONE_SIGHAND | CLONE_CLEAR_SIGHAND)

static __thread struct clone_args *host_request;

/* The C library's copy of the thread's ID must be right in the child. */
static pid_t raw_fork(struct clone_args args)
{
    int *own_tid = NULL;
    pid_t pid;

    if (!prctl(PR_GET_TID_ADDRESS, &own_tid) && own_tid) {
        args.flags |= CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
        args.child_tid = (uintptr_t)own_tid;
    }
    rcu_fork_begin();
    if (args.set_tid || (args.flags & (CLONE_INTO_CGROUP | CLONE_NEWTIME))) {
        pid = syscall(SYS_clone3, &args, sizeof(args));
    } else {
        /* Hosts differ on which of the last two is the child's ID. */
        pid = syscall(SYS_clone, args.flags | args.exit_signal, 0, args.pidfd,
                      own_tid, own_tid);
    }
    rcu_fork_end(pid == 0);
    return pid;
}

pid_t fork_host(void)
{
    return host_request ? raw_fork(*host_request) : fork();
}

abi_long fork_call_qemu(CPUArchState *env, uint64_t flags,
                        const struct clone_args *args)
{
    return call_qemu(&(Call) { env, TARGET_NR_clone, {
        flags, args->stack, args->parent_tid,
        [CLONE_ARGUMENT_CHILD_TID] = args->child_tid,
        [CLONE_ARGUMENT_TLS] = args->tls,
    } });
}

static void start_child(CPUArchState *env, const struct clone_args *args,
                        int event)
{
    GuestTask *task = guest_task(env);

    task->lender = NULL;
    task->robust_list = 0;
    task->tracee = trace_inherit(&task->tracee, event);
    if (args->flags & CLONE_CLEAR_SIGHAND) {
        clone_clear_handlers(env);
    }
}

abi_long fork_clone(CPUArchState *env, const struct clone_args *args)
{
    int event = args->exit_signal == TARGET_SIGCHLD ? PTRACE_EVENT_FORK
                                                    : PTRACE_EVENT_CLONE;
    uint64_t qemus_flags = args->flags & QEMUS_FLAGS;
    int pidfd = -1;
    struct clone_args host = {
        .flags = args->flags & ~(QEMUS_FLAGS | IGNORED_FLAGS),
        .pidfd = (uintptr_t)&pidfd,
        .exit_signal = args->exit_signal ?
                       target_to_host_signal(args->exit_signal) : 0,
        .set_tid = (uintptr_t)call_input(args->set_tid,
                                         args->set_tid_size * sizeof(pid_t)),
        .set_tid_size = args->set_tid_size,
        .cgroup = args->cgroup,
    };
    abi_long pid;

    /* Only fork() keeps other threads out of malloc, so it is preferred. */
    if (host.flags == CLONE_PIDFD && !task_is_only_thread()) {
        host.flags = 0;
    }
    /* The parent of a vfork waits on a pipe that only the child holds. */
    if (host.flags & CLONE_FILES) {
        qemus_flags &= ~(CLONE_VM | CLONE_VFORK);
    }
    host_request = host.flags || host.set_tid || host.exit_signal != SIGCHLD ?
                   &host : NULL;
    pid = fork_call_qemu(env, qemus_flags | TARGET_SIGCHLD, args);
    host_request = NULL;

    if (pid == 0) {
        start_child(env, args, event);
    }
    if (pid > 0 && (args->flags & CLONE_PIDFD)) {
        pidfd = pidfd < 0 ? syscall(SYS_pidfd_open, pid, 0) : pidfd;
        fd_trans_unregister(pidfd);
        put_user_s32(pidfd, args->pidfd);
    }
    if (pid > 0 && !(args->flags & CLONE_UNTRACED)) {
        trace_event(env, event, pid);
    }
    return pid;
}
