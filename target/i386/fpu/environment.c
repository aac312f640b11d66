/*
 * Who has the host's FPU: the guest, a native library, or the emulator.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/fpu/host.h"
#include "target/i386/fpu/native.h"
#include "target/i386/fpu/traps.h"

static bool host_has_guest_state(CPUX86State *env)
{
    return env->host_fpu.in_guest || env->host_fpu.lent;
}

/* Whether only a result that is a NaN or an infinity can have trapped. */
static bool traps_show_in_results(const CPUX86State *env)
{
    return !(env->mxcsr & MXCSR_ROUNDING) &&
           !(x86_fpu_unmasked(env) &
             ~(MXCSR_INVALID | MXCSR_ZERO_DIVIDE | MXCSR_OVERFLOW));
}

static void load_guest_state(CPUX86State *env)
{
    X86HostFpu *fpu = &env->host_fpu;
    bool flushes = env->mxcsr & (MXCSR_FTZ | MXCSR_DAZ);

    /* The smallest normal number, or -1. */
    fpu->flush_limit[0][0] = flushes ? 0x00800000 : 0xbf800000;
    fpu->flush_limit[1][0] = flushes ? 0x0010000000000000 : 0xbff0000000000000;
    fpu->trapping = host_fpu_status_for(x86_fpu_unmasked(env));
    /* A float's exponent has three bits fewer than a double's. */
    fpu->trap_margin = traps_show_in_results(env) ? 1 << 3 : 1 << 11;
    host_fpu_load(env->mxcsr, true);
}

static void unload_guest_state(CPUX86State *env)
{
    env->mxcsr |= host_fpu_flags();
    if ((env->mxcsr & MXCSR_MODES) || host_fpu_has_guest_mode()) {
        host_fpu_load(env->mxcsr & ~MXCSR_MODES, false);
    }
}

void x86_fpu_enter_guest(CPUX86State *env)
{
    x86_fpu_collect_flags(env);
    env->host_fpu.in_guest = true;
    env->host_fpu.lent = false;
    env->hflags &= ~(HF_SSE_TRAPS_MASK | HF_SSE_CAREFUL_MASK);
    env->hflags |= x86_fpu_hflags(env);
    load_guest_state(env);
}

void x86_fpu_leave_guest(CPUX86State *env)
{
    env->host_fpu.in_guest = false;
    if (!env->host_fpu.lent) {
        unload_guest_state(env);
    }
}

void x86_fpu_collect_flags(CPUX86State *env)
{
    if (host_has_guest_state(env)) {
        env->mxcsr |= host_fpu_flags();
    }
}

void x86_fpu_mxcsr_changed(CPUX86State *env)
{
    if (host_has_guest_state(env)) {
        load_guest_state(env);
    }
}

void x86_fpu_lend_slowly(CPUX86State *env)
{
    x86_fpu_collect_flags(env);
    host_fpu_load(env->mxcsr, false);
}

void x86_fpu_reclaim_slowly(CPUX86State *env)
{
    if (!env->host_fpu.in_guest) {
        unload_guest_state(env);
        return;
    }
    /* Now, as the software fallback discards the host's underflow flag. */
    env->mxcsr |= host_fpu_flags();
    if (x86_fpu_native_mode_differs(env)) {
        host_fpu_load(env->mxcsr, true);
    }
}

double x86_fpu_call_unseen(CPUX86State *env, double (*function)(double),
                           double argument)
{
    double result;

    unload_guest_state(env);
    result = function(argument);
    load_guest_state(env);
    return result;
}
