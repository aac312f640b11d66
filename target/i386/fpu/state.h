/*
 * The part of CPUX86State that concerns the host's FPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_FPU_STATE_H
#define TARGET_I386_FPU_STATE_H

typedef struct X86HostFpu {
    /* See tcg_gen_sse3(). For floats, then for doubles. */
    uint64_t flush_limit[2][2] QEMU_ALIGNED(16);

    /* While either is set, the host's modes and flags are the guest's. */
    bool in_guest;
    bool lent;

    /* The guest shows an interest in flags, or its data is full of NaNs. */
    bool needs_care;
    uint32_t nan_replays;
    /* The bits of the host's status that stand for an unmasked exception. */
    uint32_t trapping;
    /* Added to a result's top 11 bits, it carries if there may be a trap. */
    uint32_t trap_margin;
} X86HostFpu;

/* Around cpu_exec(). Outside it the emulator has the default modes. */
void x86_fpu_enter_guest(CPUArchState *env);
void x86_fpu_leave_guest(CPUArchState *env);

/* Before env->mxcsr is read, and after it is written. */
void x86_fpu_collect_flags(CPUArchState *env);
void x86_fpu_mxcsr_changed(CPUArchState *env);

/* Calls one of the host's libm functions for x87, unseen by SSE. */
double x86_fpu_call_unseen(CPUArchState *env, double (*function)(double),
                           double argument);

#endif
