/*
 * The guest's floating-point environment in the host's FPU
 *
 * Inside cpu_exec() MXCSR has the guest's rounding mode, and its flags are a
 * part of FPSR's. So native code needs little more.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_STATE_FPU_H
#define TARGET_ARM_STATE_FPU_H

#include "cpu.h"
#include "target/fpu/host.h"

/* Moves the host's flags to FPSR, and gives it its default modes. */
void arm_fpu_unload(CPUARMState *env);
void arm_fpu_lend_slowly(CPUARMState *env);
void arm_fpu_reclaim_slowly(CPUARMState *env);

static inline bool arm_fpu_suits_native_code(const CPUARMState *env)
{
    return env->host.in_guest && !(env->vfp.fpcr & FPCR_FZ);
}

/* Before native code runs: give the host FPU the guest's modes. */
static inline void arm_fpu_lend(CPUARMState *env)
{
    if (unlikely(!arm_fpu_suits_native_code(env))) {
        arm_fpu_lend_slowly(env);
    }
}

/* After native code ran: the exceptions that it raised become the guest's. */
static inline void arm_fpu_reclaim(CPUARMState *env)
{
    if (unlikely(!arm_fpu_suits_native_code(env))) {
        arm_fpu_reclaim_slowly(env);
    }
}

/* Whether FPCR has its default controls, and inexact is already set. */
static inline bool arm_fpu_is_plain(CPUARMState *env)
{
    if (unlikely(!(env->vfp.fpsr & FPSR_IXC))) {
        env->vfp.fpsr |= vfp_get_fpsr(env) & FPSR_IXC;
    }
    return !env->vfp.fpcr && (env->vfp.fpsr & FPSR_IXC);
}

/*
 * Puts a scalar in a vector register. Regions read all 16 bytes, which the host
 * forwards quickly only from a store that is as wide.
 */
static inline void arm_fpu_set_scalar(CPUARMState *env, int n, uint64_t bits)
{
    typedef uint64_t Lane __attribute__((vector_size(16)));

    *(Lane *)&env->vfp.zregs[n] = (Lane) { bits, 0 };
}

#endif
