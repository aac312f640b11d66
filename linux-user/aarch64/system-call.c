/*
 * The registers of the AArch64 guest's system calls
 *
 * Compare the kernel's arch/arm64/kernel/syscall.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/audit.h>
#include "linux-user/guest/registers.h"
#include "linux-user/task/call.h"

abi_long guest_wanted_call(CPUARMState *env)
{
    return (int)env->xregs[8];
}

void guest_begin_call(CPUARMState *env, abi_long number)
{
    guest_task(env)->call_number = number;
    guest_task(env)->first_argument = env->xregs[0];
    /* As after any exception. */
    env->exclusive_addr = -1;
}

/* A call that a tracer cancels returns whatever x0 holds. */
void guest_offer_call(CPUARMState *env)
{
    if (guest_task(env)->call_number == -1) {
        env->xregs[0] = -TARGET_ENOSYS;
    }
}

abi_long guest_perform_call(CPUARMState *env)
{
    const uint64_t *x = env->xregs;

    return do_syscall(env, guest_task(env)->call_number, x[0], x[1], x[2], x[3],
                      x[4], x[5], 0, 0);
}

void guest_describe_call(CPUARMState *env, struct seccomp_data *call)
{
    call->nr = guest_task(env)->call_number;
    call->arch = AUDIT_ARCH_AARCH64;
    call->instruction_pointer = env->pc;
    memcpy(call->args, env->xregs, sizeof(call->args));
    call->args[0] = guest_task(env)->first_argument;
}

abi_long guest_call_result(CPUARMState *env)
{
    return env->xregs[0];
}

void guest_set_call_result(CPUARMState *env, abi_long result)
{
    env->xregs[0] = result;
}

bool guest_call_is_basic(const struct seccomp_data *call)
{
    return call->nr == TARGET_NR_read || call->nr == TARGET_NR_write ||
           call->nr == TARGET_NR_exit || call->nr == TARGET_NR_rt_sigreturn;
}

void guest_undo_call(CPUARMState *env)
{
    env->xregs[0] = guest_task(env)->first_argument;
}

void guest_repeat_call(CPUARMState *env)
{
    guest_undo_call(env);
    env->pc -= 4;
}
