/*
 * The guest's way into a system call: the tracer, the filter, the call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/guest/registers.h"
#include "linux-user/calls/entry.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/trace/tracee.h"

#define VDSO_TEXT_SIZE TARGET_PAGE_SIZE

/* QEMU's vDSO makes these calls, which on hardware never reach the kernel. */
static bool is_for_vdso(CPUArchState *env)
{
    vaddr vdso = get_task_state(env_cpu(env))->info->vdso;
    struct seccomp_data call;
    clockid_t clock;

    guest_describe_call(env, &call);
    if (call.instruction_pointer - vdso >= VDSO_TEXT_SIZE) {
        return false;
    }
    switch (call.nr) {
    case TARGET_NR_clock_gettime:
    case TARGET_NR_clock_getres:
        clock = call.args[0];
        return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID &&
               clock != CLOCK_THREAD_CPUTIME_ID;
#ifdef TARGET_NR_time
    case TARGET_NR_time:
#endif
    case TARGET_NR_gettimeofday:
    case TARGET_NR_getcpu:
        return true;
    default:
        return false;
    }
}

static bool is_cancelled(CPUArchState *env)
{
    struct seccomp_data call;

    guest_describe_call(env, &call);
    return call.nr == -1;
}

/* The tracer or the filter may answer the call, or make it another. */
static bool is_admitted(CPUArchState *env)
{
    guest_offer_call(env);
    return trace_call_entry(env) && !is_cancelled(env) &&
           seccomp_admits(env) && !is_cancelled(env);
}

bool calls_enter(CPUArchState *env, bool is_compat)
{
    GuestTask *task = guest_task(env);
    bool is_watched = task->filter || task->tracee.is_traced;
    bool is_hidden;
    abi_long result;

    guest_begin_call(env, guest_wanted_call(env));
    task->in_call = true;
    task->call_is_compat = is_compat;
    is_hidden = unlikely(is_watched) && is_for_vdso(env);
    result = likely(!is_watched) || is_hidden || is_admitted(env) ?
             guest_perform_call(env) : guest_call_result(env);

    if (unlikely(task->tracee.is_traced) && !is_hidden) {
        trace_call_exit(env, result);
        return false;
    }
    task->in_call = false;
    if (result == -QEMU_ERESTARTSYS) {
        guest_repeat_call(env);
        return false;
    }
    if (result == -QEMU_ESIGRETURN) {
        return false;
    }
    guest_set_call_result(env, result);
    return true;
}
