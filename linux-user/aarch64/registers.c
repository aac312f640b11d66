/*
 * The AArch64 guest's registers, as debuggers see them
 *
 * Compare the kernel's arch/arm64/kernel/ptrace.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "elf.h"
#include "linux-user/guest/registers.h"
#include "linux-user/task/call.h"
#include "linux-user/trace/stop.h"
#include "target/arm/cpu-features.h"
#include "target/arm/internals.h"

/* struct user_pt_regs, after x0 to x30 and sp. */
enum { PC = 32, PSTATE, REGISTER_COUNT };

#define WRITABLE_PSTATE (PSTATE_NZCV | PSTATE_BTYPE)

/* A stop for a system call shows its stage here. */
#define STAGE_REGISTER 7

#define NOTE_PAC_MASK 0x406
#define NOTE_TAGGED_ADDR_CTRL 0x409

/* Armv8's debug architecture, with no breakpoints or watchpoints. */
#define NO_DEBUG_REGISTERS 0x600

typedef struct OtherSets {
    struct {
        uint64_t v[32][2];
        uint32_t fpsr, fpcr, reserved[2];
    } floats;
    uint64_t tls[2];
    uint64_t debug_info;
    uint64_t pac_masks[2];
    uint64_t tag_control;
    int32_t call_number;
} OtherSets;

QEMU_BUILD_BUG_ON(sizeof(OtherSets) > sizeof_field(GuestRegisters, vector));

const GuestTracing guest_tracing = {
    .leaves_call_early = true, .call_step_code = TARGET_SI_USER,
};

static bool shows_stage(const GuestTask *task)
{
    return task->tracee.stage == CALL_ENTRY || task->tracee.stage == CALL_EXIT;
}

void guest_registers_save(CPUARMState *env, GuestRegisters *registers)
{
    const GuestTask *task = guest_task(env);
    OtherSets sets = {
        .floats = { .fpsr = vfp_get_fpsr(env), .fpcr = vfp_get_fpcr(env) },
        .tls = { env->cp15.tpidr_el[0], env->cp15.tpidr2_el0 },
        .debug_info = NO_DEBUG_REGISTERS,
        .tag_control = env->tagged_addr_enable,
        .call_number = task->in_call ? task->call_number : -1,
    };

    memset(registers, 0, sizeof(*registers));
    memcpy(registers->general, env->xregs, sizeof(env->xregs));
    registers->general[PC] = env->pc;
    registers->general[PSTATE] = pstate_read(env) & WRITABLE_PSTATE;
    if (shows_stage(task)) {
        registers->general[STAGE_REGISTER] = task->tracee.stage == CALL_EXIT;
    }
    for (int i = 0; i < ARRAY_SIZE(sets.floats.v); i++) {
        memcpy(sets.floats.v[i], aa64_vfp_qreg(env, i), 16);
    }
    if (cpu_isar_feature(aa64_pauth, env_archcpu(env))) {
        for (int i = 0; i < ARRAY_SIZE(sets.pac_masks); i++) {
            sets.pac_masks[i] = pauth_ptr_mask(aa64_va_parameters(
                env, 0, arm_stage1_mmu_idx(env), i == 0, false));
        }
    }
    memcpy(registers->vector, &sets, sizeof(sets));
}

void guest_registers_load(CPUARMState *env, const GuestRegisters *registers)
{
    GuestTask *task = guest_task(env);
    uint64_t hidden = env->xregs[STAGE_REGISTER];
    uint32_t writable = cpu_isar_feature(aa64_bti, env_archcpu(env)) ?
                        WRITABLE_PSTATE : PSTATE_NZCV;
    OtherSets sets;

    memcpy(env->xregs, registers->general, sizeof(env->xregs));
    env->pc = registers->general[PC];
    pstate_write(env, (pstate_read(env) & ~writable) |
                      (registers->general[PSTATE] & writable));
    if (shows_stage(task)) {
        env->xregs[STAGE_REGISTER] = hidden;
    }
    if (task->tracee.stage == CALL_ENTRY ||
        task->tracee.stage == CALL_SECCOMP) {
        task->first_argument = env->xregs[0];
    }

    memcpy(&sets, registers->vector, sizeof(sets));
    for (int i = 0; i < ARRAY_SIZE(sets.floats.v); i++) {
        memcpy(aa64_vfp_qreg(env, i), sets.floats.v[i], 16);
    }
    vfp_set_fpsr(env, sets.floats.fpsr);
    vfp_set_fpcr(env, sets.floats.fpcr);
    env->cp15.tpidr_el[0] = sets.tls[0];
    env->cp15.tpidr2_el0 = sets.tls[1];
    env->tagged_addr_enable = sets.tag_control & 1;
    task->call_number = sets.call_number;
    task->in_call = sets.call_number != -1;
    arm_rebuild_hflags(env);
}

#define SET(field) (*size = sizeof(sets->field), (void *)&sets->field)

void *guest_register_set(GuestRegisters *registers, int note, size_t *size)
{
    OtherSets *sets = (OtherSets *)registers->vector;

    switch (note) {
    case NT_PRSTATUS:
        *size = REGISTER_COUNT * sizeof(uint64_t);
        return registers->general;
    case NT_PRFPREG:
        return SET(floats);
    case NT_ARM_TLS:
        return SET(tls);
    case NT_ARM_HW_BREAK:
    case NT_ARM_HW_WATCH:
        return SET(debug_info);
    case NT_ARM_SYSTEM_CALL:
        return SET(call_number);
    case NOTE_PAC_MASK:
        return sets->pac_masks[0] ? SET(pac_masks) : NULL;
    case NOTE_TAGGED_ADDR_CTRL:
        return SET(tag_control);
    default:
        return NULL;
    }
}

/* This machine has register sets, and none of the older requests. */

int guest_request_note(int request, bool *is_write)
{
    *is_write = false;
    return 0;
}

int guest_peek_user(const GuestRegisters *registers, uint64_t offset,
                    uint64_t *value)
{
    return -EIO;
}

int guest_poke_user(GuestRegisters *registers, uint64_t offset, uint64_t value)
{
    return -EIO;
}

/* A program cannot set PSTATE.SS, so the means of QEMU's debugger will do. */
bool guest_set_stepping(CPUARMState *env, bool on)
{
    bool was_on = env_cpu(env)->singlestep_enabled;

    cpu_single_step(env_cpu(env), on ? SSTEP_ENABLE : 0);
    return was_on;
}

/* Debuggers find no debug registers, and use steps and BRK themselves. */

bool guest_watch_step(CPUARMState *env)
{
    return false;
}

bool guest_watch_is_hit(CPUARMState *env)
{
    return false;
}
