/*
 * SSE exceptions that the guest has unmasked.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_FPU_TRAPS_H
#define TARGET_I386_FPU_TRAPS_H

#include "cpu.h"
#include "target/fpu/host.h"

#define EXCP13_SIMD 19

/* In hflags: code is translated to check for traps. */
#define HF_SSE_TRAPS_MASK (1 << 29)
/* The same for regions that check each result. See docs/floating-point.md. */
#define HF_SSE_CAREFUL_MASK (1 << 30)

/* The flags that trap. */
static inline uint32_t x86_fpu_unmasked(const CPUX86State *env)
{
    return (~env->mxcsr & MXCSR_MASKS) >> 7;
}

/* Those of the two that the thread now needs. */
uint32_t x86_fpu_hflags(const CPUX86State *env);

/* A program that loads MXCSR may go on to test its flags. */
static inline void x86_fpu_note_ldmxcsr(CPUX86State *env)
{
    env->host_fpu.needs_care = true;
}

/* A region has met a NaN or an unmasked flag, and TCG is to start it again. */
void x86_fpu_note_replay(CPUX86State *env);

/*
 * After a helper has loaded MXCSR. If the running block lacks the checks that
 * are now needed, its instruction starts again in a block that has them.
 */
void x86_fpu_start_trapping(CPUX86State *env, uintptr_t return_address);

/* The si_code for EXCP10_COPR or EXCP13_SIMD. */
int x86_fpu_trap_code(const CPUX86State *env, int trap);

#endif
