/*
 * FEAT_AFP, which gives AArch64's floating point x86's corner cases
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_SSE_AARCH64_AFP_H
#define QEMU_LID_TCG_SSE_AARCH64_AFP_H

#include "host/cpuinfo.h"
#include "tcg/techniques.h"

/* If so, guest code runs with FPCR.AH set, and its arithmetic needs no check. */
static inline bool afp_is_used(void)
{
    return (cpuinfo & CPUINFO_AFP) && technique_on(TECHNIQUE_AFP);
}

#endif
