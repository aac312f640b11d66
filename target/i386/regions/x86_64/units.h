/*
 * For C code that a region calls, while it may hold the x87 or MXCSR
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_X86_64_UNITS_H
#define TARGET_I386_REGIONS_X86_64_UNITS_H

#include "cpu.h"
#include "tcg/ops.h"
#include "tcg/x86_64/conventions.h"

static inline Frame *frame_of(CPUState *cpu)
{
    return (Frame *)cpu->neg.links.host_saved[0];
}

void claim_unit(CPUX86State *env);
void release_units(CPUX86State *env);
void copy_units_from_context(CPUX86State *env, const ucontext_t *context);

static inline void release_any_units(CPUX86State *env)
{
    const Frame *frame = frame_of(env_cpu(env));

    if (unlikely(!frame->x87_is_in_env || !frame->mxcsr_is_in_env)) {
        release_units(env);
    }
}

#endif
