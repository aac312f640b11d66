/*
 * The machine state that Linux gives a signal handler
 *
 * Compare handle_signal() in the kernel's arch/x86/kernel/signal.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "linux-user/x86_64/signal-state.h"

#define EXCEPTION_VECTORS 32

/* Later signals show it too, whatever their cause. */
static __thread int last_trap;
/* The instruction will run again, and its signal has no frame yet. */
static __thread bool faulted;

void x86_signal_note_exit(int reason)
{
    bool is_exception = reason >= 0 && reason < EXCEPTION_VECTORS;

    if (is_exception) {
        last_trap = reason;
    }
    faulted = is_exception && reason != EXCP01_DB && reason != EXCP03_INT3 &&
              reason != EXCP04_INTO;
}

int x86_signal_trap_number(void)
{
    return last_trap;
}

target_ulong x86_signal_saved_flags(CPUX86State *env)
{
    return env->eflags | (faulted ? RF_MASK : 0);
}

void x86_signal_reset_fp_state(CPUX86State *env)
{
    helper_fninit(env);
    memset(env->fpregs, 0, sizeof(env->fpregs));
    memset(env->xmm_regs, 0, CPU_NB_REGS * sizeof(env->xmm_regs[0]));
    cpu_set_mxcsr(env, 0x1f80);
}

void x86_signal_enter_handler(CPUX86State *env)
{
    faulted = false;
    env->eflags &= ~(DF_MASK | RF_MASK | TF_MASK);
    x86_signal_reset_fp_state(env);
}
