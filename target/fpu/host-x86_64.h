/*
 * The x86-64 part of host.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define HOST_FPU_IS_X86 true

static inline uint32_t host_fpu_status(void)
{
    uint32_t mxcsr;

    asm volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
}

static inline void host_fpu_set_status(uint32_t status)
{
    asm volatile("ldmxcsr %0" : : "m"(status));
}

/* Native code, such as strtod(), reads the rounding mode from the x87. */
static inline void host_fpu_set_x87_rounding(uint32_t mxcsr)
{
    uint16_t control = 0x37f | (mxcsr & MXCSR_ROUNDING) >> 3;

    asm volatile("fldcw %0" : : "m"(control));
}

static inline uint32_t host_fpu_flags(void)
{
    return host_fpu_status() & MXCSR_FLAGS;
}

static inline bool host_fpu_has_guest_mode(void)
{
    return false;
}

static inline void host_fpu_load(uint32_t mxcsr, bool for_guest)
{
    uint32_t wanted = (mxcsr & (MXCSR_MODES | MXCSR_FLAGS)) | MXCSR_MASKS;
    uint32_t changes = (host_fpu_status() | (mxcsr & MXCSR_FLAGS)) ^ wanted;

    if (changes) {
        host_fpu_set_status(wanted);
    }
    if (changes & MXCSR_ROUNDING) {
        host_fpu_set_x87_rounding(mxcsr);
    }
}

static inline void host_fpu_forget_underflow(void)
{
}

/* The kernel resets the FPU for a handler, which may leave by siglongjmp(). */
static inline void host_fpu_enter_signal_handler(const ucontext_t *context)
{
    uint32_t mxcsr = context->uc_mcontext.fpregs->mxcsr;

    /* Only a region ever unmasks an exception. */
    host_fpu_set_status(mxcsr | MXCSR_MASKS);
    host_fpu_set_x87_rounding(mxcsr);
}
