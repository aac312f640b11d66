/*
 * The x86-64 guest's way into a system call: the tracer, the filter, the call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/guest/registers.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/trace/tracee.h"
#include "linux-user/x86_64/compat-calls.h"
#include "linux-user/x86_64/system-call.h"

#define VDSO_TEXT_SIZE TARGET_PAGE_SIZE

/* QEMU's vDSO makes these calls, which on hardware never reach the kernel. */
static bool is_for_vdso(CPUX86State *env)
{
    target_ulong number = env->regs[R_EAX];
    clockid_t clock = env->regs[R_EDI];

    if (env->eip - get_task_state(env_cpu(env))->info->vdso >= VDSO_TEXT_SIZE) {
        return false;
    }
    if (number == TARGET_NR_clock_gettime || number == TARGET_NR_clock_getres) {
        return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID &&
               clock != CLOCK_THREAD_CPUTIME_ID;
    }
    return number == TARGET_NR_gettimeofday || number == TARGET_NR_time ||
           number == TARGET_NR_getcpu;
}

static abi_long perform(CPUX86State *env, int number, bool is_compat)
{
    if (unlikely(is_compat)) {
        struct seccomp_data call;

        guest_describe_call(env, &call);
        return compat_call(env, &call);
    }
    return do_syscall(env, number, env->regs[R_EDI], env->regs[R_ESI],
                      env->regs[R_EDX], env->regs[R_R10], env->regs[R_R8],
                      env->regs[R_R9], 0, 0);
}

/* The tracer or the filter may answer the call, or make it another. */
static bool is_admitted(CPUX86State *env)
{
    TaskState *ts = get_task_state(env_cpu(env));

    env->regs[R_EAX] = -TARGET_ENOSYS;
    return trace_call_entry(env) && (int)ts->orig_ax != -1 &&
           seccomp_admits(env) && (int)ts->orig_ax != -1;
}

void x86_system_call(CPUX86State *env, bool is_compat)
{
    TaskState *ts = get_task_state(env_cpu(env));
    GuestTask *task = &ts->guest;
    bool is_watched = task->filter || task->tracee.is_traced;
    bool is_hidden = unlikely(is_watched) && is_for_vdso(env);
    abi_long result;

    ts->orig_ax = env->regs[R_EAX];
    task->in_call = true;
    task->call_is_compat = is_compat;
    result = likely(!is_watched) || is_hidden || is_admitted(env) ?
             perform(env, ts->orig_ax, is_compat) : env->regs[R_EAX];

    if (unlikely(task->tracee.is_traced) && !is_hidden) {
        trace_call_exit(env, result);
        return;
    }
    task->in_call = false;
    if (result == -QEMU_ERESTARTSYS) {
        guest_repeat_call(env);
    } else if (result != -QEMU_ESIGRETURN) {
        env->regs[R_EAX] = result;
    }
}
