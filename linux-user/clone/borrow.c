/*
 * A child process that shares this one's memory
 *
 * It is a vfork on the host too. While the thread waits, the child uses its CPU
 * and its thread-local storage, with a stack and a TaskState of its own.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/rcu.h"
#include "qemu/units.h"
#include "linux-user/guest/registers.h"
#include "linux-user/limits/limits.h"
#include "linux-user/clone/borrow.h"
#include "linux-user/process/child.h"
#include "linux-user/clone/clone.h"
#include "linux-user/trace/tracee.h"
#include "exec/page-protection.h"
#include "fd-trans.h"
#include "signal-common.h"
#include "user/signal.h"
#include "user/cpu_loop.h"

#define STACK_SIZE (1 * MiB)
#define OUR_FLAGS (CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_PIDFD | \
                   CLONE_PTRACE | CLONE_CLEAR_SIGHAND)

typedef struct Loan {
    TaskState task;
    struct target_sigaction actions[TARGET_NSIG];
    MemoryLimit limits[LIMIT_COUNT];
    const struct clone_args *args;
    void (*started)(void *opaque, abi_long result);
    void *opaque;
    int from_kernel;            /* the pidfd or the PID */
} Loan;

/* If we are emulated ourselves, a vfork of ours may be only a fork. */
static bool host_is_linux(void)
{
    static int answer = -1;
    size_t size;
    void *list;

    if (answer < 0) {
        answer = !syscall(SYS_get_robust_list, 0, &list, &size) ||
                 errno != ENOSYS;
    }
    return answer;
}

bool borrow_is_possible(const struct clone_args *args)
{
    return !args->set_tid &&
           !(args->flags & (CLONE_INTO_CGROUP | CLONE_NEWTIME)) &&
           host_is_linux();
}

static void prepare_task(Loan *loan, TaskState *own)
{
    uint64_t flags = loan->args->flags;
    TaskState *ts = &loan->task;

    memcpy(loan->actions, task_signal_actions(), sizeof(loan->actions));
    memcpy(loan->limits, limits_own(), sizeof(loan->limits));
    init_task_state(ts);
    ts->info = own->info;
    ts->bprm = own->bprm;
    ts->signal_mask = own->signal_mask;
    ts->signal_pending = 1;
    if (flags & CLONE_VFORK) {
        ts->sigaltstack_used = own->sigaltstack_used;
    }
    ts->guest = (GuestTask) {
        .signal_actions = flags & CLONE_SIGHAND ? task_signal_actions()
                                                : loan->actions,
        .limits = loan->limits,
        .lender = &own->guest,
        .filter = own->guest.filter,
        .tracee = trace_inherit(&own->guest.tracee, PTRACE_EVENT_VFORK),
    };
}

static int run_child(void *opaque)
{
    Loan *loan = opaque;
    const struct clone_args *args = loan->args;
    CPUArchState *env = cpu_env(thread_cpu);

    loan->task.ts_tid = qemu_get_thread_id();
    cpu_clone_regs_child(env, args->stack, args->flags);
    if (args->flags & CLONE_SETTLS) {
        cpu_set_tls(env, args->tls);
    }
    if (args->flags & CLONE_CLEAR_SIGHAND) {
        clone_clear_handlers(env);
    }
    if ((args->flags & CLONE_PARENT_SETTID) && !(args->flags & CLONE_PIDFD)) {
        put_user_s32(loan->from_kernel, args->parent_tid);
    }
    if (loan->started) {
        g_steal_pointer(&loan->started)(loan->opaque, loan->from_kernel);
    }
    process_pending_signals(env);
    trace_resume_guest(env);
    cpu_loop(env);
}

static void set_task(CPUState *cpu, TaskState *ts)
{
    cpu_list_lock();
    cpu->opaque = ts;
    cpu_list_unlock();
}

/* A child that was killed leaves the thread as it was at that moment. */
static void take_back(CPUState *cpu)
{
    while (have_mmap_lock()) {
        mmap_unlock();
    }
    while (get_ptr_rcu_reader()->depth) {
        rcu_read_unlock();
    }
    if (cpu->running) {
        cpu_exec_end(cpu);
    }
}

static abi_long lend(CPUState *cpu, Loan *loan, char *stack)
{
    const struct clone_args *args = loan->args;
    int flags = (args->flags & ~OUR_FLAGS) | CLONE_VFORK |
                (args->flags & CLONE_PIDFD ?: CLONE_PARENT_SETTID) |
                (args->exit_signal ? target_to_host_signal(args->exit_signal)
                                   : 0);
    void *child_tid = args->flags & (CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)
                      ? call_output(args->child_tid, sizeof(pid_t)) : NULL;
    TaskState *own = get_task_state(cpu);
    GuestRegisters registers;
    abi_long pid;

    guest_registers_save(cpu_env(cpu), &registers);
    prepare_task(loan, own);
    trace_vfork_begin(cpu_env(cpu));
    set_task(cpu, &loan->task);
    pid = get_errno(clone(run_child, stack + STACK_SIZE, flags, loan,
                          &loan->from_kernel, NULL, child_tid));
    take_back(cpu);
    set_task(cpu, own);
    guest_registers_load(cpu_env(cpu), &registers);
    trace_vfork_end(cpu_env(cpu), pid);
    return pid;
}

abi_long borrow_clone(CPUArchState *env, const struct clone_args *args,
                      void (*started)(void *opaque, abi_long result),
                      void *opaque)
{
    g_autofree Loan *loan = g_new0(Loan, 1);
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    abi_long pid;

    loan->args = args;
    loan->started = started;
    loan->opaque = opaque;
    pid = block_signals() ? -QEMU_ERESTARTSYS :
          stack == MAP_FAILED ? -TARGET_ENOMEM :
          started && (args->flags & CLONE_PIDFD) ? -TARGET_EINVAL :
          lend(env_cpu(env), loan, stack);

    if (pid > 0 && (args->flags & CLONE_PIDFD)) {
        fd_trans_unregister(loan->from_kernel);
        put_user_s32(loan->from_kernel, args->pidfd);
        if (args->flags & CLONE_PARENT_SETTID) {
            put_user_s32(pid, args->parent_tid);
        }
    }
    if (loan->started) {
        loan->started(opaque, pid);
    }
    child_exec_free(loan->task.guest.exec);
    g_free(loan->task.guest.tracee.stop);
    if (stack != MAP_FAILED) {
        munmap(stack, STACK_SIZE);
    }
    return pid;
}
