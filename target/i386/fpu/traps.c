/*
 * SSE exceptions that the guest has unmasked.
 *
 * The host's FPU never traps. An instruction starts with the unmasked flags
 * clear, and they are read before its result is written.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "fpu/softfloat.h"
#include "target/i386/tcg/helper-tcg.h"
#include "target/i386/fpu/traps.h"
#include "tcg/regions.h"

#define HELPER_H "target/i386/fpu/trap-helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* Replays cost far more than checks, so a thread with this many gets those. */
#define MAX_NAN_REPLAYS 10000

uint32_t x86_fpu_hflags(const CPUX86State *env)
{
    bool traps = x86_fpu_unmasked(env);
    bool needs_care = traps || env->host_fpu.needs_care ||
                      host_fpu_has_guest_mode() ||
                      (env->mxcsr & (MXCSR_FTZ | MXCSR_DAZ));

    return (traps ? HF_SSE_TRAPS_MASK : 0) |
           (needs_care && !HOST_FPU_IS_X86 && regions_in_use
            ? HF_SSE_CAREFUL_MASK : 0);
}

void x86_fpu_start_trapping(CPUX86State *env, uintptr_t return_address)
{
    uint32_t missing = x86_fpu_hflags(env) & ~env->hflags;

    if (missing) {
        env->hflags |= missing;
        cpu_loop_exit_restore(env_cpu(env), return_address);
    }
}

void x86_fpu_note_replay(CPUX86State *env)
{
    /* The first instruction to raise one again will trap. */
    host_fpu_restore_status(host_fpu_status() & ~env->host_fpu.trapping);
    if (++env->host_fpu.nan_replays == MAX_NAN_REPLAYS) {
        x86_fpu_collect_flags(env);
        env->host_fpu.needs_care = true;
        env->hflags |= x86_fpu_hflags(env);
    }
}

static bool may_have_raised(CPUX86State *env)
{
    return (host_fpu_flags() & x86_fpu_unmasked(env)) ||
           get_float_exception_flags(&env->sse_status);
}

/* Moves the flags of the host and of softfloat to MXCSR, and returns them. */
static uint32_t take_raised(CPUX86State *env)
{
    uint32_t earlier = env->mxcsr & MXCSR_FLAGS, raised;

    env->mxcsr &= ~MXCSR_FLAGS;
    update_mxcsr_from_sse_status(env);
    raised = env->mxcsr & MXCSR_FLAGS;
    set_float_exception_flags(0, &env->sse_status);
    host_fpu_load(env->mxcsr & ~MXCSR_FLAGS, true);
    env->mxcsr |= earlier;
    return raised;
}

void HELPER(sse_watch)(CPUX86State *env)
{
    if (may_have_raised(env)) {
        take_raised(env);
    }
}

void HELPER(sse_check)(CPUX86State *env)
{
    if (may_have_raised(env) && (take_raised(env) & x86_fpu_unmasked(env))) {
        raise_exception_ra(env, EXCP13_SIMD, GETPC());
    }
}

/* As the kernel's fpu__exception_code(). The codes are the same on any host. */
int x86_fpu_trap_code(const CPUX86State *env, int trap)
{
    uint32_t trapped = trap == EXCP10_COPR
                       ? env->fpus & ~env->fpuc & MXCSR_FLAGS
                       : env->mxcsr & x86_fpu_unmasked(env);

    return trapped & MXCSR_INVALID ? FPE_FLTINV :
           trapped & MXCSR_ZERO_DIVIDE ? FPE_FLTDIV :
           trapped & MXCSR_OVERFLOW ? FPE_FLTOVF :
           trapped & ~MXCSR_INEXACT ? FPE_FLTUND : FPE_FLTRES;
}
