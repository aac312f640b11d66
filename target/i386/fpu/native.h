/*
 * The guest's floating-point environment, as native library code sees it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_FPU_NATIVE_H
#define TARGET_I386_FPU_NATIVE_H

#include <fenv.h>
#include "cpu.h"

/* Before native code runs: give the host FPU the guest's modes. */
static inline void x86_fpu_lend(CPUX86State *env)
{
    static const int modes[] = {
        FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO
    };

    feclearexcept(FE_ALL_EXCEPT);
    fesetround(modes[extract32(env->mxcsr, 13, 2)]);
}

/* After native code ran: the exceptions that it raised become the guest's. */
static inline void x86_fpu_reclaim(CPUX86State *env)
{
    int raised = fetestexcept(FE_ALL_EXCEPT);

    fesetround(FE_TONEAREST);
    env->mxcsr |= (raised & FE_INVALID ? 0x01 : 0) |
                  (raised & FE_DIVBYZERO ? 0x04 : 0) |
                  (raised & FE_OVERFLOW ? 0x08 : 0) |
                  (raised & FE_UNDERFLOW ? 0x10 : 0) |
                  (raised & FE_INEXACT ? 0x20 : 0);
}

/* Whether MXCSR has its default controls, and inexact is already set. */
static inline bool x86_fpu_is_plain(CPUX86State *env)
{
    update_mxcsr_from_sse_status(env);
    return (env->mxcsr & ~0x1f) == 0x1fa0;
}

#endif
