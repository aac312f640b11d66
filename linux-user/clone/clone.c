/*
 * clone and clone3, with the flags that QEMU refuses
 *
 * A request becomes a thread, a process that borrows our memory (borrow.c), or
 * a copy of this process (fork.c).
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <semaphore.h>
#include <sys/syscall.h>
#include "linux-user/cache/tb-cache.h"
#include "linux-user/clone/borrow.h"
#include "linux-user/clone/clone.h"
#include "linux-user/clone/fork.h"
#include "linux-user/process/spare.h"
#include "linux-user/clone/thread.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/task/record.h"
#include "linux-user/task/robust-list.h"
#include "linux-user/trace/tracee.h"
#include "signal-common.h"

#define UNSHARED_FLAGS (CLONE_FS | CLONE_FILES | CLONE_SYSVSEM)
#define THREAD_FLAGS (CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | UNSHARED_FLAGS)
#define CLONE3_FLAGS (CLONE_CLEAR_SIGHAND | CLONE_INTO_CGROUP | CLONE_NEWTIME)
#define MAX_NAMESPACE_DEPTH 32
#define LEAVING_POLLS 200
#define LEAVING_POLL_MICROSECONDS 1000

typedef struct ThreadStart {
    int unshared;
    /* For a thread that only lends its place to a process. */
    const struct clone_args *borrower;
    abi_long result;
    sem_t has_started;
} ThreadStart;

void thread_inherit(TaskState *child, const TaskState *parent)
{
    child->guest = (GuestTask) {
        .signal_actions = parent->guest.signal_actions,
        .limits = parent->guest.limits,
        .filter = parent->guest.filter,
        .tracee = trace_inherit(&parent->guest.tracee, PTRACE_EVENT_CLONE),
        .start = parent->guest.start,
    };
}

static void announce(void *opaque, abi_long result)
{
    ThreadStart *start = opaque;

    start->result = result;
    sem_post(&start->has_started);
}

static void replace_lender(pid_t old, pid_t new)
{
    for (int i = 0; i < RECORD_LENDERS; i++) {
        if (qatomic_cmpxchg(&own_record.lenders[i], old, new) == old) {
            return;
        }
    }
}

static G_NORETURN void lend_thread(CPUArchState *env, ThreadStart *start)
{
    struct clone_args args = *start->borrower;

    replace_lender(0, qemu_get_thread_id());
    borrow_clone(env, &args, announce, start);
    replace_lender(qemu_get_thread_id(), 0);
    for (;;) {
        get_task_state(env_cpu(env))->signal_pending = 0;
        call_qemu(&(Call) { env, TARGET_NR_exit });
    }
}

void thread_start(CPUArchState *env)
{
    ThreadStart *start = g_steal_pointer(&guest_task(env)->start);

    seccomp_catch_up(guest_task(env));
    if (start && start->borrower) {
        lend_thread(env, start);
    }
    if (start) {
        announce(start, get_errno(unshare(start->unshared)));
    }
}

static abi_long start_thread(CPUArchState *env, const struct clone_args *args,
                             ThreadStart *start)
{
    abi_long tid;

    if (task_is_borrower()) {
        return -TARGET_EAGAIN;
    }
    guest_task(env)->start = start;
    tid = fork_call_qemu(env, args->flags | THREAD_FLAGS, args);
    guest_task(env)->start = NULL;
    if (start && tid > 0) {
        RETRY_ON_EINTR(sem_wait(&start->has_started));
    }
    /* QEMU loses the error of pthread_create. */
    return tid < 0 && tid != -TARGET_EINVAL ? -TARGET_EAGAIN : tid;
}

static abi_long clone_thread(CPUArchState *env, struct clone_args *args)
{
    ThreadStart start = { UNSHARED_FLAGS & ~args->flags };
    abi_long tid;

    if (args->set_tid_size || args->flags > UINT32_MAX) {
        return -TARGET_EINVAL;
    }
    args->flags &= ~(CLONE_PTRACE | CLONE_UNTRACED);
    sem_init(&start.has_started, false, 0);
    tid = start_thread(env, args, start.unshared ? &start : NULL);
    if (tid > 0) {
        trace_event(env, PTRACE_EVENT_CLONE, tid);
    }
    return tid;
}

/* Both run at once, so the child borrows the place of a new thread. */
static abi_long clone_sibling(CPUArchState *env, const struct clone_args *args)
{
    ThreadStart start = { .borrower = args };
    abi_long tid;

    /* That thread must take none of this process's signals. */
    if (block_signals()) {
        return -QEMU_ERESTARTSYS;
    }
    sem_init(&start.has_started, false, 0);
    tid = start_thread(env, &(struct clone_args) { 0 }, &start);
    return tid < 0 ? tid : start.result;
}

static bool contradict(uint64_t flags)
{
    return ((flags & CLONE_THREAD) && !(flags & CLONE_SIGHAND)) ||
           ((flags & CLONE_SIGHAND) && !(flags & CLONE_VM)) ||
           ((flags & CLONE_SIGHAND) && (flags & CLONE_CLEAR_SIGHAND));
}

static abi_long clone_with(CPUArchState *env, struct clone_args *args)
{
    bool can_borrow;

    if (contradict(args->flags)) {
        return -TARGET_EINVAL;
    }
    if (args->flags & CLONE_THREAD) {
        return clone_thread(env, args);
    }
    if ((args->flags & CLONE_PIDFD) &&
        !lock_user(VERIFY_WRITE, args->pidfd, sizeof(int), false)) {
        return -TARGET_EFAULT;
    }
    can_borrow = (args->flags & CLONE_VM) && borrow_is_possible(args);
    if (args->flags & CLONE_VFORK) {
        return can_borrow ? borrow_clone(env, args, NULL, NULL)
                          : fork_clone(env, args);
    }
    return can_borrow ? clone_sibling(env, args) :
           args->flags & CLONE_VM ? -TARGET_EINVAL : fork_clone(env, args);
}

/* Compare copy_clone_args_from_user() and clone3_args_valid(). */
static abi_long read_clone3(const Call *call, struct clone_args *args)
{
    abi_ulong size = call->arg[1];
    abi_long error;

    if (size > TARGET_PAGE_SIZE) {
        return -TARGET_E2BIG;
    }
    if (size < CLONE_ARGS_SIZE_VER0) {
        return -TARGET_EINVAL;
    }
    error = copy_struct_from_user(args, sizeof(*args), call->arg[0], size);
    if (error) {
        return error;
    }
    if (args->set_tid_size > MAX_NAMESPACE_DEPTH ||
        !args->set_tid != !args->set_tid_size ||
        args->exit_signal > TARGET_NSIG ||
        ((args->flags & CLONE_INTO_CGROUP) &&
         (args->cgroup > INT_MAX || size < CLONE_ARGS_SIZE_VER2)) ||
        (args->flags & ~(UINT32_MAX | CLONE3_FLAGS)) ||
        (args->flags & (CLONE_DETACHED | (CSIGNAL & ~CLONE_NEWTIME))) ||
        ((args->flags & (CLONE_THREAD | CLONE_PARENT)) && args->exit_signal) ||
        !args->stack != !args->stack_size) {
        return -TARGET_EINVAL;
    }
    args->stack += args->stack_size;
    args->stack_size = 0;
    return 0;
}

abi_long clone_call(const Call *call)
{
    struct clone_args args = { .exit_signal = TARGET_SIGCHLD };
    const uint64_t one_pointer = CLONE_PIDFD | CLONE_PARENT_SETTID;
    abi_long error = 0;

    switch (call->number) {
#ifdef TARGET_NR_vfork
    case TARGET_NR_vfork:
        args.flags = CLONE_VM | CLONE_VFORK;
        break;
#endif
    case TARGET_NR_clone:
        args = (struct clone_args) {
            .flags = (uint32_t)call->arg[0] & ~CSIGNAL,
            .exit_signal = call->arg[0] & CSIGNAL,
            .stack = call->arg[1],
            .pidfd = call->arg[2],
            .parent_tid = call->arg[2],
            .child_tid = call->arg[CLONE_ARGUMENT_CHILD_TID],
            .tls = call->arg[CLONE_ARGUMENT_TLS],
        };
        error = (args.flags & one_pointer) == one_pointer ? -TARGET_EINVAL : 0;
        break;
    case TARGET_NR_clone3:
        error = read_clone3(call, &args);
        break;
    }
    return error ?: clone_with(call->env, &args);
}

abi_long clone_exit(const Call *call)
{
    GuestTask *task = guest_task(call->env);
    Call last = *call;

    if (call->number == TARGET_NR_exit && block_signals()) {
        return -QEMU_ERESTARTSYS;
    }
    trace_event(call->env, PTRACE_EVENT_EXIT,
                W_EXITCODE(call->arg[0] & 255, 0));
    if (task->lender) {
        last.number = TARGET_NR_exit_group;
    } else if (call->number == TARGET_NR_exit) {
        robust_list_release(task);
        g_clear_pointer(&task->tracee.stop, g_free);
        get_task_state(env_cpu(call->env))->signal_pending = 0;
    }
    return call_qemu(&last);
}

static bool host_has_other_threads(void)
{
    struct stat tasks;

    return !stat("/proc/self/task", &tasks) && tasks.st_nlink > 3;
}

abi_long clone_change_namespaces(const Call *call)
{
    bool is_setns = call->number == TARGET_NR_setns;
    abi_long result;

    if (is_setns) {
        spare_prepare();
    }
    result = call_qemu(call);

    /* A thread that the guest has joined may still be leaving the host. */
    for (int i = 0; i < LEAVING_POLLS && result == -TARGET_EINVAL &&
         task_is_only_thread(); i++) {
        bool is_last = !host_has_other_threads();

        g_usleep(is_last ? 0 : LEAVING_POLL_MICROSECONDS);
        result = call_qemu(call);
        if (is_last) {
            break;
        }
    }
    /* The cache's writer would be born into the guest's PID namespace. */
    if (!result && (is_setns || (call->arg[0] & CLONE_NEWPID))) {
        tb_cache_stop_saving();
    }
    return result;
}

void clone_clear_handlers(CPUArchState *env)
{
    TaskState *ts = get_task_state(env_cpu(env));

    for (int sig = 1; sig <= TARGET_NSIG; sig++) {
        abi_ulong handler = task_signal_actions()[sig - 1]._sa_handler;

        if (handler != TARGET_SIG_DFL && handler != TARGET_SIG_IGN) {
            ts->signal_pending = 0;
            do_sigaction(sig, &(struct target_sigaction) { TARGET_SIG_DFL },
                         NULL, 0);
        }
    }
}
