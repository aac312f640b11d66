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
#include "linux-user/calls/entry.h"
#include "linux-user/guest/registers.h"
#include "target/fpu/host.h"
#include "target/system-call.h"
#include "tcg/links.h"

#define HELPER_H "linux-user/calls/quick-call-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* These look at no register but their arguments, and keep the thread's mode. */
static bool is_plain(target_ulong number)
{
    switch (number) {
    case TARGET_NR_read:
    case TARGET_NR_write:
    case TARGET_NR_close:
    case TARGET_NR_fstat:
    case TARGET_NR_lseek:
    case TARGET_NR_brk:
    case TARGET_NR_pread64:
    case TARGET_NR_pwrite64:
    case TARGET_NR_readv:
    case TARGET_NR_writev:
    case TARGET_NR_sched_yield:
    case TARGET_NR_getpid:
    case TARGET_NR_sendto:
    case TARGET_NR_recvfrom:
    case TARGET_NR_sendmsg:
    case TARGET_NR_recvmsg:
    case TARGET_NR_fcntl:
    case TARGET_NR_gettimeofday:
    case TARGET_NR_getrusage:
    case TARGET_NR_getuid:
    case TARGET_NR_geteuid:
    case TARGET_NR_getppid:
    case TARGET_NR_gettid:
    case TARGET_NR_futex:
    case TARGET_NR_getdents64:
    case TARGET_NR_clock_gettime:
    case TARGET_NR_openat:
    case TARGET_NR_newfstatat:
    case TARGET_NR_getcpu:
    case TARGET_NR_getrandom:
    case TARGET_NR_statx:
#ifdef TARGET_NR_open
    case TARGET_NR_open:
    case TARGET_NR_stat:
    case TARGET_NR_lstat:
    case TARGET_NR_poll:
    case TARGET_NR_access:
    case TARGET_NR_pipe:
    case TARGET_NR_select:
    case TARGET_NR_time:
    case TARGET_NR_epoll_wait:
#else
    /* What newer architectures have in their place. */
    case TARGET_NR_ppoll:
    case TARGET_NR_faccessat:
    case TARGET_NR_pipe2:
    case TARGET_NR_pselect6:
    case TARGET_NR_epoll_pwait:
#endif
        return true;
    default:
        return false;
    }
}

/* Other threads must not wait for it, so this one stops counting as running. */
static bool call_outside_guest(CPUArchState *env)
{
    CPUState *cpu = env_cpu(env);
    uint32_t fpu_status = host_fpu_status();
    bool is_over;

    rcu_read_unlock();
    cpu_exec_end(cpu);
    is_over = calls_enter(env, false);
    cpu_exec_start(cpu);
    rcu_read_lock();
    host_fpu_restore_status(fpu_status);
    return is_over;
}

uint32_t HELPER(plain_system_call)(CPUArchState *env, uint64_t next_pc)
{
    unsigned flushes = qatomic_read(&tb_ctx.tb_flush_count);
    CPUState *cpu = env_cpu(env);
    const TaskState *ts = get_task_state(cpu);

    if (!is_plain(guest_wanted_call(env)) || ts->guest.filter ||
        ts->guest.tracee.is_traced) {
        return false;
    }
    cpu_set_pc(cpu, next_pc);
    if (unlikely(!call_outside_guest(env) || ts->signal_pending ||
                 ts->in_sigsuspend ||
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
