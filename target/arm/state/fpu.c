/*
 * The guest's floating-point environment in the host's FPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/state/fpu.h"

#define FPSR_FLAGS (FPSR_IOC | FPSR_DZC | FPSR_OFC | FPSR_UFC | FPSR_IXC)
/* Arm has no flag for a denormal operand that it does not flush. */
#define MXCSR_DENORMAL 0x0002

static uint32_t fpsr_for(uint32_t mxcsr)
{
    return (mxcsr & MXCSR_INVALID) | (mxcsr >> 1 & FPSR_FLAGS & ~FPSR_IOC);
}

static uint32_t mxcsr_for(const CPUARMState *env)
{
    static const uint16_t rounding[] = {
        0, MXCSR_ROUND_UP, MXCSR_ROUND_DOWN, MXCSR_ROUNDING,
    };
    uint32_t flags = env->vfp.fpsr & FPSR_FLAGS;

    return rounding[(env->vfp.fpcr & FPCR_RMODE_MASK) >> 22] | MXCSR_DENORMAL |
           (flags & FPSR_IOC) | (flags & ~FPSR_IOC) << 1;
}

uint32_t arm_fpu_host_flags(CPUARMState *env)
{
    return env->host.in_guest ? fpsr_for(host_fpu_flags()) : 0;
}

void arm_fpu_changed(CPUARMState *env)
{
    if (env->host.in_guest) {
        host_fpu_load(mxcsr_for(env), true);
    }
}

void arm_fpu_unload(CPUARMState *env)
{
    uint32_t mxcsr = host_fpu_status();

    env->vfp.fpsr |= fpsr_for(mxcsr);
    if (mxcsr & MXCSR_MODES) {
        host_fpu_load(mxcsr & MXCSR_FLAGS, false);
    }
}

void arm_fpu_lend_slowly(CPUARMState *env)
{
    env->vfp.fpsr |= arm_fpu_host_flags(env);
    host_fpu_load(mxcsr_for(env) |
                  (env->vfp.fpcr & FPCR_FZ ? MXCSR_FTZ | MXCSR_DAZ : 0), false);
}

void arm_fpu_reclaim_slowly(CPUARMState *env)
{
    arm_fpu_unload(env);
    arm_fpu_changed(env);
}
