/*
 * The AArch64 part of host.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/aarch64/features.h"
#include "tcg/regions.h"

/* By default it has no separate FTZ, and judges underflow before rounding. */
#define HOST_FPU_IS_X86 false

enum {
    FPSR_UNDERFLOW = 1 << 3,
    FPCR_FLUSH_INPUTS = 1 << 0,
    FPCR_ALTERNATE = 1 << 1,
    FPCR_ROUND_UP = 1 << 22,
    FPCR_ROUND_DOWN = 1 << 23,
    FPCR_FLUSH = 1 << 24,
};

/* The register that has the flags, as it is. */
static inline uint32_t host_fpu_status(void)
{
    uint64_t fpsr;

    asm volatile("mrs %0, fpsr" : "=r"(fpsr));
    return fpsr;
}

static inline void host_fpu_set_status(uint32_t status)
{
    asm volatile("msr fpsr, %0" : : "r"((uint64_t)status));
}

static inline uint32_t host_fpu_flags(void)
{
    uint32_t fpsr = host_fpu_status();

    /* The same order, without the denormal flag. Underflow is never exact. */
    return (fpsr & 1) | (fpsr & 0x1e) << 1 |
           (fpsr & FPSR_UNDERFLOW ? MXCSR_INEXACT : 0);
}

/* Whether guest code runs in a mode that the host's own code must not have. */
static inline bool host_fpu_has_guest_mode(void)
{
    return afp_is_used();
}

static inline uint32_t host_fpu_flushing(uint32_t mxcsr, bool for_guest)
{
    if (for_guest && afp_is_used()) {
        return FPCR_ALTERNATE | (mxcsr & MXCSR_FTZ ? FPCR_FLUSH : 0) |
               (mxcsr & MXCSR_DAZ ? FPCR_FLUSH_INPUTS : 0);
    }
    /* Native code has no checks that could flush its results in software. */
    return mxcsr & (MXCSR_DAZ | (for_guest ? 0 : MXCSR_FTZ)) ? FPCR_FLUSH : 0;
}

/* Sets the modes, and leaves no flag set that @mxcsr lacks. */
static inline void host_fpu_load(uint32_t mxcsr, bool for_guest)
{
    uint64_t old, fpcr = (mxcsr & MXCSR_ROUND_UP ? FPCR_ROUND_UP : 0) |
                         (mxcsr & MXCSR_ROUND_DOWN ? FPCR_ROUND_DOWN : 0) |
                         host_fpu_flushing(mxcsr, for_guest);

    /* Writes cost more than reads. */
    asm volatile("mrs %0, fpcr" : "=r"(old));
    if (old != fpcr) {
        asm volatile("msr fpcr, %0" : : "r"(fpcr));
    }
    if (host_fpu_flags() & ~mxcsr) {
        host_fpu_set_status(0);
    }
}

static inline void host_fpu_forget_underflow(void)
{
    uint32_t fpsr = host_fpu_status();

    if ((fpsr & FPSR_UNDERFLOW) && !afp_is_used()) {
        host_fpu_set_status(fpsr & ~FPSR_UNDERFLOW);
    }
}

/* A signal handler inherits the state that it interrupted. */
static inline void host_fpu_enter_signal_handler(const ucontext_t *context)
{
}
