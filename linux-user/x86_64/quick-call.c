/*
 * Common system calls, made without leaving generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/rcu.h"
#include "qemu.h"
#include "user-internals.h"
#include "accel/tcg/tb-context.h"
#include "exec/exec-all.h"
#include "linux-user/x86_64/system-call.h"
#include "target/fpu/host.h"
#include "target/system-call.h"
#include "tcg/links.h"

#define HELPER_H "linux-user/x86_64/quick-call-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* These look at no register but their arguments, and keep the thread's mode. */
static bool is_plain(target_ulong number)
{
    switch (number) {
    case TARGET_NR_read ... TARGET_NR_lseek:
    case TARGET_NR_brk:
    case TARGET_NR_pread64 ... TARGET_NR_sched_yield:
    case TARGET_NR_getpid:
    case TARGET_NR_sendto ... TARGET_NR_recvmsg:
    case TARGET_NR_fcntl:
    case TARGET_NR_gettimeofday:
    case TARGET_NR_getrusage:
    case TARGET_NR_getuid:
    case TARGET_NR_geteuid:
    case TARGET_NR_getppid:
    case TARGET_NR_gettid:
    case TARGET_NR_time:
    case TARGET_NR_futex:
    case TARGET_NR_getdents64:
    case TARGET_NR_clock_gettime:
    case TARGET_NR_epoll_wait:
    case TARGET_NR_openat:
    case TARGET_NR_newfstatat:
    case TARGET_NR_getcpu:
    case TARGET_NR_getrandom:
    case TARGET_NR_statx:
        return true;
    default:
        return false;
    }
}

/* Other threads must not wait for it, so this one stops counting as running. */
static void call_outside_guest(CPUX86State *env)
{
    CPUState *cpu = env_cpu(env);
    uint32_t fpu_status = host_fpu_status();

    rcu_read_unlock();
    cpu_exec_end(cpu);
    x86_system_call(env, false);
    cpu_exec_start(cpu);
    rcu_read_lock();
    host_fpu_restore_status(fpu_status);
}

uint32_t HELPER(plain_system_call)(CPUX86State *env, uint64_t next_pc)
{
    unsigned flushes = qatomic_read(&tb_ctx.tb_flush_count);
    CPUState *cpu = env_cpu(env);
    const GuestTask *task = &get_task_state(cpu)->guest;

    if (!is_plain(env->regs[R_EAX]) || task->filter ||
        task->tracee.is_traced) {
        return false;
    }
    env->eip = next_pc;
    call_outside_guest(env);
    if (unlikely(env->eip != next_pc || get_task_state(cpu)->signal_pending ||
                 task->in_call ||
                 cpu_loop_exit_requested(cpu) || links_need_dispatcher(cpu) ||
                 flushes != qatomic_read(&tb_ctx.tb_flush_count))) {
        cpu->exception_index = EXCP_INTERRUPT;
        cpu_loop_exit(cpu);
    }
    return true;
}

void guest_gen_plain_system_call(TCGv_i32 is_done, vaddr next_pc)
{
    gen_helper_plain_system_call(is_done, tcg_env, tcg_constant_i64(next_pc));
}
