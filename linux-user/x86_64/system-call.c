/*
 * The registers of the x86-64 guest's system calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/audit.h>
#include "linux-user/guest/registers.h"
#include "linux-user/task/call.h"
#include "linux-user/x86_64/compat-calls.h"

abi_long guest_wanted_call(CPUX86State *env)
{
    return env->regs[R_EAX];
}

void guest_begin_call(CPUX86State *env, abi_long number)
{
    get_task_state(env_cpu(env))->orig_ax = number;
}

void guest_offer_call(CPUX86State *env)
{
    env->regs[R_EAX] = -TARGET_ENOSYS;
}

abi_long guest_perform_call(CPUX86State *env)
{
    if (unlikely(guest_task(env)->call_is_compat)) {
        struct seccomp_data call;

        guest_describe_call(env, &call);
        return compat_call(env, &call);
    }
    return do_syscall(env, get_task_state(env_cpu(env))->orig_ax,
                      env->regs[R_EDI], env->regs[R_ESI], env->regs[R_EDX],
                      env->regs[R_R10], env->regs[R_R8], env->regs[R_R9], 0, 0);
}

void guest_describe_call(CPUX86State *env, struct seccomp_data *call)
{
    static const int arguments[2][6] = {
        { R_EDI, R_ESI, R_EDX, R_R10, R_R8, R_R9 },
        { R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP },
    };
    bool is_compat = guest_task(env)->call_is_compat;

    call->nr = get_task_state(env_cpu(env))->orig_ax;
    call->arch = is_compat ? AUDIT_ARCH_I386 : AUDIT_ARCH_X86_64;
    call->instruction_pointer = env->eip;
    for (int i = 0; i < ARRAY_SIZE(call->args); i++) {
        target_ulong value = env->regs[arguments[is_compat][i]];

        call->args[i] = is_compat ? (uint32_t)value : value;
    }
}

abi_long guest_call_result(CPUX86State *env)
{
    return env->regs[R_EAX];
}

void guest_set_call_result(CPUX86State *env, abi_long result)
{
    env->regs[R_EAX] = result;
}

bool guest_call_is_basic(const struct seccomp_data *call)
{
    enum { EXIT32 = 1, READ32 = 3, WRITE32 = 4 };

    if (call->arch == AUDIT_ARCH_I386) {
        return call->nr == READ32 || call->nr == WRITE32 || call->nr == EXIT32;
    }
    return call->nr == TARGET_NR_read || call->nr == TARGET_NR_write ||
           call->nr == TARGET_NR_exit || call->nr == TARGET_NR_rt_sigreturn;
}

void guest_undo_call(CPUX86State *env)
{
    env->regs[R_EAX] = get_task_state(env_cpu(env))->orig_ax;
}

void guest_repeat_call(CPUX86State *env)
{
    guest_undo_call(env);
    env->eip -= 2;
}
