/*
 * Seccomp, on the guest's system calls
 *
 * The emulator runs the filters itself, as the kernel's kernel/seccomp.c would.
 * The host's kernel would see other numbers, and the emulator's own calls too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/prctl.h>
#include "qemu/error-report.h"
#include "linux-user/cache/tb-cache.h"
#include "linux-user/guest/registers.h"
#include "linux-user/sandbox/bpf.h"
#include "linux-user/sandbox/native-calls.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/task/capability.h"
#include "linux-user/task/carried.h"
#include "linux-user/task/record.h"
#include "linux-user/trace/tracee.h"
#include "exec/page-protection.h"
#include "signal-common.h"

#define MAX_TOTAL_LENGTH 32768
#define LENGTH_PENALTY 4
#define MAX_ERRNO 4095
#define CODE_SYS_SECCOMP 1

#define KNOWN_FLAGS (SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_LOG | \
                     SECCOMP_FILTER_FLAG_SPEC_ALLOW | \
                     SECCOMP_FILTER_FLAG_TSYNC_ESRCH)

/* Threads share these, and they are never freed. */
struct Filter {
    const Filter *previous;
    size_t length;
    struct sock_filter code[];
};

static const Filter strict;

/* The latest that went to all threads, and the process that had them. */
static const Filter *synchronized;
static bool synchronized_no_new_privs;

int seccomp_mode(const Filter *filter)
{
    return filter == &strict ? SECCOMP_MODE_STRICT : SECCOMP_MODE_FILTER;
}

int seccomp_count(const Filter *filter)
{
    int count = 0;

    for (; filter && filter != &strict; filter = filter->previous) {
        count++;
    }
    return count;
}

/* A thread keeps its own task while a vfork child has its place. */
static GuestTask *task_of_thread(CPUState *cpu)
{
    GuestTask *task = &get_task_state(cpu)->guest;

    while (task->lender) {
        task = task->lender;
    }
    return task;
}

static pid_t tid_of(GuestTask *task)
{
    return container_of(task, TaskState, guest)->ts_tid;
}

const Filter *seccomp_filter_of(pid_t tid)
{
    const Filter *filter = current_task()->filter;
    CPUState *cpu;

    cpu_list_lock();
    CPU_FOREACH(cpu) {
        if (get_task_state(cpu) && tid_of(task_of_thread(cpu)) == tid) {
            filter = task_of_thread(cpu)->filter;
        }
    }
    cpu_list_unlock();
    return filter;
}

static bool is_ancestor(const Filter *ancestor, const Filter *filter)
{
    while (filter && filter != ancestor) {
        filter = filter->previous;
    }
    return filter == ancestor;
}

static bool has_no_new_privs(void)
{
    return prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) > 0;
}

/* Returns 0, or a thread that has gone its own way. Needs the CPU list. */
static pid_t synchronize(const Filter *filter)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        if (get_task_state(cpu) &&
            !is_ancestor(task_of_thread(cpu)->filter, filter)) {
            return tid_of(task_of_thread(cpu));
        }
    }
    synchronized = filter;
    synchronized_no_new_privs = has_no_new_privs();
    CPU_FOREACH(cpu) {
        if (get_task_state(cpu)) {
            task_of_thread(cpu)->needs_no_new_privs = synchronized_no_new_privs;
            qatomic_store_release(&task_of_thread(cpu)->filter, filter);
        }
    }
    return 0;
}

void seccomp_catch_up(GuestTask *task)
{
    cpu_list_lock();
    if (synchronized && is_ancestor(task->filter, synchronized)) {
        task->filter = synchronized;
        task->needs_no_new_privs = synchronized_no_new_privs;
    }
    cpu_list_unlock();
}

/* From here on, nothing is done for the guest behind the filter's back. */
static bool confine_emulator(void)
{
    g_autofree char *obstacle = native_calls_confine();

    if (obstacle) {
        warn_report("no seccomp filter can hold while %s; "
                    "run the program with -lid none", obstacle);
        return false;
    }
    tb_cache_stop_saving();
    return true;
}

static void publish(const GuestTask *task)
{
    if (task->filter && !task->lender) {
        own_record.seccomp_mode = seccomp_mode(task->filter);
        own_record.seccomp_count = seccomp_count(task->filter);
    }
}

static Filter *new_filter(const Filter *previous, const void *code,
                          size_t length)
{
    Filter *filter = g_malloc(sizeof(*filter) + length * sizeof(*filter->code));

    *filter = (Filter) { previous, length };
    memcpy(filter->code, code, length * sizeof(*filter->code));
    if (!bpf_is_valid(filter->code, length)) {
        g_clear_pointer(&filter, g_free);
    }
    return filter;
}

static abi_long attach(GuestTask *task, Filter *filter, unsigned flags)
{
    size_t total = filter->length;
    pid_t stray;

    filter->previous = task->filter;
    for (const Filter *each = task->filter; each; each = each->previous) {
        total += each->length + LENGTH_PENALTY;
    }
    if (total > MAX_TOTAL_LENGTH) {
        return -TARGET_ENOMEM;
    }
    if (!(flags & SECCOMP_FILTER_FLAG_TSYNC) || task->lender) {
        task->filter = filter;
        return 0;
    }
    stray = synchronize(filter);
    return stray && (flags & SECCOMP_FILTER_FLAG_TSYNC_ESRCH) ? -TARGET_ESRCH
                                                              : stray;
}

static abi_long set_filter(GuestTask *task, unsigned flags, abi_ulong address)
{
    struct sock_fprog program;
    const void *code;
    Filter *filter;
    abi_long result;

    if (flags & ~KNOWN_FLAGS) {
        return -TARGET_EINVAL;
    }
    if (copy_from_user(&program, address, sizeof(program))) {
        return -TARGET_EFAULT;
    }
    if (!program.len || program.len > BPF_MAXINSNS) {
        return -TARGET_EINVAL;
    }
    if (!has_no_new_privs() && !task_is_capable(CAP_SYS_ADMIN)) {
        return -TARGET_EACCES;
    }
    code = lock_user(VERIFY_READ, (uintptr_t)program.filter,
                     program.len * sizeof(*program.filter), true);
    if (!code) {
        return program.filter ? -TARGET_EFAULT : -TARGET_EINVAL;
    }
    filter = new_filter(NULL, code, program.len);
    result = filter && confine_emulator() ? 0 : -TARGET_EINVAL;
    if (!result) {
        cpu_list_lock();
        result = attach(task, filter, flags);
        publish(task);
        cpu_list_unlock();
    }
    if (result) {
        g_free(filter);
    }
    return result;
}

static abi_long set_strict(GuestTask *task)
{
    if (task->filter || !confine_emulator()) {
        return -TARGET_EINVAL;
    }
    task->filter = &strict;
    publish(task);
    return 0;
}

static abi_long action_is_available(abi_ulong address)
{
    uint32_t action;

    if (get_user_u32(action, address)) {
        return -TARGET_EFAULT;
    }
    switch (action) {
    case SECCOMP_RET_KILL_PROCESS:
    case SECCOMP_RET_KILL_THREAD:
    case SECCOMP_RET_TRAP:
    case SECCOMP_RET_ERRNO:
    case SECCOMP_RET_TRACE:
    case SECCOMP_RET_LOG:
    case SECCOMP_RET_ALLOW:
        return 0;
    default:
        return -TARGET_EOPNOTSUPP;
    }
}

abi_long seccomp_call(const Call *call)
{
    GuestTask *task = guest_task(call->env);
    unsigned flags = call->arg[1];

    switch ((unsigned)call->arg[0]) {
    case SECCOMP_SET_MODE_STRICT:
        return flags || call->arg[2] ? -TARGET_EINVAL : set_strict(task);
    case SECCOMP_SET_MODE_FILTER:
        return set_filter(task, flags, call->arg[2]);
    case SECCOMP_GET_ACTION_AVAIL:
        return flags ? -TARGET_EINVAL : action_is_available(call->arg[2]);
    default:
        return -TARGET_EINVAL;
    }
}

abi_long seccomp_prctl(const Call *call)
{
    GuestTask *task = guest_task(call->env);

    if ((int)call->arg[0] == PR_GET_SECCOMP) {
        return task->filter ? seccomp_mode(task->filter)
                            : MAX(prctl(PR_GET_SECCOMP), 0);
    }
    switch (call->arg[1]) {
    case SECCOMP_MODE_STRICT:
        return set_strict(task);
    case SECCOMP_MODE_FILTER:
        return set_filter(task, 0, call->arg[2]);
    default:
        return -TARGET_EINVAL;
    }
}

/* The strongest action wins, and of equal ones the newest filter's. */
static uint32_t run_filters(const Filter *filter,
                            const struct seccomp_data *call)
{
    uint32_t verdict = SECCOMP_RET_ALLOW;

    for (; filter; filter = filter->previous) {
        uint32_t own = bpf_run(filter->code, call);

        if ((int32_t)(own & SECCOMP_RET_ACTION_FULL) <
            (int32_t)(verdict & SECCOMP_RET_ACTION_FULL)) {
            verdict = own;
        }
    }
    return verdict;
}

static void raise_sigsys(CPUArchState *env, const struct seccomp_data *call,
                         int data)
{
    const struct QEMU_PACKED {
        abi_ulong address;
        abi_int number;
        abi_uint arch;
    } fields = { call->instruction_pointer, call->nr, call->arch };
    target_siginfo_t info = {
        .si_signo = TARGET_SIGSYS, .si_errno = data, .si_code = CODE_SYS_SECCOMP
    };

    /* QEMU has no such kind of siginfo, but that of sigqueue is as long. */
    memcpy(&info._sifields, &fields, sizeof(fields));
    guest_undo_call(env);
    queue_signal(env, TARGET_SIGSYS, QEMU_SI_RT, &info);
}

/* Returns only in the last thread, whose death is the process's. */
static void end_thread(CPUArchState *env)
{
    while (!task_is_only_thread()) {
        get_task_state(env_cpu(env))->signal_pending = 0;
        do_syscall(env, TARGET_NR_exit, 0, 0, 0, 0, 0, 0, 0, 0);
    }
}

static void end_process(CPUArchState *env, const struct seccomp_data *call,
                        int data)
{
    WITH_MMAP_LOCK_GUARD() {
        task_signal_actions()[TARGET_SIGSYS - 1]._sa_handler = TARGET_SIG_DFL;
    }
    raise_sigsys(env, call, data);
    guest_task(env)->tracee.is_doomed = true;
}

static bool judge(CPUArchState *env, const Filter *filter, bool may_trace)
{
    struct seccomp_data call;
    uint32_t verdict, data;

    guest_describe_call(env, &call);
    verdict = run_filters(filter, &call);
    data = verdict & SECCOMP_RET_DATA;

    switch (verdict & SECCOMP_RET_ACTION_FULL) {
    case SECCOMP_RET_ALLOW:
    case SECCOMP_RET_LOG:
        return true;
    case SECCOMP_RET_ERRNO:
        guest_set_call_result(env, -(abi_long)MIN(data, MAX_ERRNO));
        return false;
    case SECCOMP_RET_TRAP:
        raise_sigsys(env, &call, data);
        return false;
    case SECCOMP_RET_TRACE:
        if (!may_trace) {
            return true;
        }
        if (!trace_event(env, PTRACE_EVENT_SECCOMP, data)) {
            guest_set_call_result(env, -TARGET_ENOSYS);
            return false;
        }
        /* The tracer may have made it another call, or none. */
        guest_describe_call(env, &call);
        return call.nr >= 0 && judge(env, filter, false);
    case SECCOMP_RET_USER_NOTIF:
        /* There is no listener. */
        guest_set_call_result(env, -TARGET_ENOSYS);
        return false;
    case SECCOMP_RET_KILL_THREAD:
        end_thread(env);
        /* fall through */
    default:
        end_process(env, &call, data);
        return false;
    }
}

bool seccomp_admits(CPUArchState *env)
{
    GuestTask *task = guest_task(env);
    const Filter *filter = qatomic_load_acquire(&task->filter);
    struct seccomp_data call;

    if (task->needs_no_new_privs) {
        task->needs_no_new_privs = false;
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    }
    if (filter != &strict) {
        return !filter || judge(env, filter, true);
    }
    guest_describe_call(env, &call);
    if (!guest_call_is_basic(&call)) {
        end_thread(env);
        kill(getpid(), SIGKILL);
        /* The first process of a namespace ignores that. */
        _exit(128 + SIGKILL);
    }
    return true;
}

static void carry_filter(GPtrArray *command, const Filter *filter)
{
    if (filter) {
        g_autofree char *text = g_base64_encode(
            (void *)filter->code, filter->length * sizeof(*filter->code));

        carry_filter(command, filter->previous);
        carried_add(command, "seccomp", "%s", text);
    }
}

void seccomp_carry(GPtrArray *command)
{
    carry_filter(command, current_task()->filter);
}

void seccomp_restore(void)
{
    GuestTask *task = current_task();
    const char *text;

    while ((text = carried_take("seccomp"))) {
        size_t size;
        g_autofree void *code = g_base64_decode(text, &size);

        task->filter = new_filter(task->filter, code,
                                  size / sizeof(struct sock_filter));
        if (!task->filter || !confine_emulator()) {
            error_report("-carry: not a seccomp filter");
            exit(EXIT_FAILURE);
        }
        publish(task);
    }
}
