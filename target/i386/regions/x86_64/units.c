/*
 * Moves the x87 and MXCSR between env and the host's own
 *
 * A region claims either when it first needs it, and keeps it until TCG's code
 * calls a helper or native code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/fpu/host.h"
#include "target/i386/regions/x86_64/emitter.h"

#define X87_REGS 8
FIELD(X87_STATUS, TOP, 11, 3)

typedef X86LegacyXSaveArea QEMU_ALIGNED(16) FxArea;

static void load_x87(CPUX86State *env, Frame *frame)
{
    FxArea area = {
        .fcw = env->fpuc,
        .fsw = FIELD_DP32(env->fpus, X87_STATUS, TOP, env->fpstt),
        .mxcsr = host_fpu_status(),
    };

    for (int i = 0; i < X87_REGS; i++) {
        area.ftw |= !env->fptags[i] << i;
        area.fpregs[i] = env->fpregs[(env->fpstt + i) % X87_REGS];
    }
    frame->x87_pc = env->fpip;
    /* This is the last thing that is done before the vectors are loaded. */
    asm volatile("fxrstor64 %0" : : "m"(area));
}

static void copy_x87(CPUX86State *env, const Frame *frame,
                     const X86LegacyXSaveArea *area)
{
    cpu_set_fpuc(env, area->fcw);
    env->fpstt = FIELD_EX32(area->fsw, X87_STATUS, TOP);
    env->fpus = area->fsw & ~R_X87_STATUS_TOP_MASK;
    env->fpip = frame->x87_pc;
    for (int i = 0; i < X87_REGS; i++) {
        env->fptags[i] = !(area->ftw & BIT(i));
        env->fpregs[(env->fpstt + i) % X87_REGS] = area->fpregs[i];
    }
}

void claim_unit(CPUX86State *env)
{
    Frame *frame = frame_of(env_cpu(env));

    if (frame->unit == UNIT_X87) {
        frame->x87_is_in_env = 0;
        load_x87(env, frame);
    } else {
        frame->mxcsr_is_in_env = 0;
        update_mxcsr_from_sse_status(env);
        host_fpu_set_status((uint16_t)env->mxcsr);
    }
}

void release_units(CPUX86State *env)
{
    Frame *frame = frame_of(env_cpu(env));

    if (!frame->x87_is_in_env) {
        __attribute__((uninitialized)) FxArea area;

        asm volatile("fxsave64 %0; fnclex; emms" : "=m"(area));
        copy_x87(env, frame, &area);
        frame->x87_is_in_env = UNIT_X87;
    }
    if (!frame->mxcsr_is_in_env) {
        cpu_set_mxcsr(env, host_fpu_status());
        frame->mxcsr_is_in_env = UNIT_MXCSR;
    }
    host_fpu_set_x87_rounding(env->mxcsr);
}

/* Leaves the frame as it is, because the thread may yet go on from there. */
void copy_units_from_context(CPUX86State *env, const ucontext_t *context)
{
    const X86LegacyXSaveArea *area = (void *)context->uc_mcontext.fpregs;
    const Frame *frame = frame_of(env_cpu(env));

    if (!frame->x87_is_in_env) {
        copy_x87(env, frame, area);
    }
    if (!frame->mxcsr_is_in_env) {
        cpu_set_mxcsr(env, area->mxcsr);
    }
}
