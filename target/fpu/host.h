/*
 * The host FPU's modes and sticky flags, in the layout of MXCSR.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_FPU_HOST_H
#define TARGET_FPU_HOST_H

#include "qemu/bitops.h"

enum {
    MXCSR_INVALID = 0x0001,
    MXCSR_ZERO_DIVIDE = 0x0004,
    MXCSR_OVERFLOW = 0x0008,
    MXCSR_INEXACT = 0x0020,
    MXCSR_FLAGS = 0x003f,
    MXCSR_DAZ = 0x0040,
    MXCSR_MASKS = 0x1f80,
    MXCSR_ROUND_DOWN = 0x2000,
    MXCSR_ROUND_UP = 0x4000,
    MXCSR_FTZ = 0x8000,
    MXCSR_ROUNDING = MXCSR_ROUND_DOWN | MXCSR_ROUND_UP,
    MXCSR_MODES = MXCSR_DAZ | MXCSR_ROUNDING | MXCSR_FTZ,
};

#ifdef HOST_AARCH64
#include "host-aarch64.h"
#else
#include "host-x86_64.h"
#endif

/* The bits of the host's status for @flags. AArch64 has none for denormals. */
static inline uint32_t host_fpu_status_for(uint32_t flags)
{
    return HOST_FPU_IS_X86 ? flags : (flags & 1) | (flags >> 1 & 0x1e);
}

/* Drops the flags raised since host_fpu_status() returned @status. */
static inline void host_fpu_restore_status(uint32_t status)
{
    if (host_fpu_status() != status) {
        host_fpu_set_status(status);
    }
}

#endif
