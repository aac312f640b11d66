/*
 * The guest's floating-point environment, as native library code sees it.
 *
 * Inside cpu_exec() the host's FPU already holds it, so little is left to do.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_FPU_NATIVE_H
#define TARGET_I386_FPU_NATIVE_H

#include "cpu.h"
#include "target/fpu/host.h"

void x86_fpu_lend_slowly(CPUX86State *env);
void x86_fpu_reclaim_slowly(CPUX86State *env);

static inline bool x86_fpu_native_mode_differs(const CPUX86State *env)
{
    return host_fpu_has_guest_mode() ||
           (!HOST_FPU_IS_X86 && (env->mxcsr & MXCSR_FTZ));
}

/* Before native code runs: give the host FPU the guest's modes. */
static inline void x86_fpu_lend(CPUX86State *env)
{
    if (!env->host_fpu.in_guest || x86_fpu_native_mode_differs(env)) {
        x86_fpu_lend_slowly(env);
    }
    env->host_fpu.lent = true;
}

/* After native code ran: the exceptions that it raised become the guest's. */
static inline void x86_fpu_reclaim(CPUX86State *env)
{
    if (env->host_fpu.lent && (!env->host_fpu.in_guest || !HOST_FPU_IS_X86)) {
        x86_fpu_reclaim_slowly(env);
    }
    env->host_fpu.lent = false;
}

/* Whether MXCSR has its default controls, and inexact is already set. */
static inline bool x86_fpu_is_plain(CPUX86State *env)
{
    if (unlikely(!(env->mxcsr & MXCSR_INEXACT))) {
        update_mxcsr_from_sse_status(env);
    }
    return (env->mxcsr | (MXCSR_FLAGS & ~MXCSR_INEXACT)) ==
           (MXCSR_MASKS | MXCSR_FLAGS);
}

/*
 * Puts a scalar in an XMM register. Translated code reads all 16 bytes, which
 * the host forwards quickly only from a store that is as wide.
 */
static inline void x86_fpu_set_scalar(CPUX86State *env, int n, uint64_t bits)
{
    typedef uint64_t Lane __attribute__((vector_size(16)));

    *(Lane *)&env->xmm_regs[n] = (Lane) { bits, 0 };
}

#endif
