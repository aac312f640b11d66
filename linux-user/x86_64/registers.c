/*
 * The x86-64 guest's registers, as debuggers see them
 *
 * Compare the kernel's arch/x86/kernel/ptrace.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "elf.h"
#include "linux-user/guest/registers.h"
#include "linux-user/task/call.h"
#include "linux-user/x86_64/debug-registers.h"

/* struct user_regs_struct */
enum {
    R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI,
    ORIG_RAX, RIP, CS, EFLAGS, RSP, SS, FS_BASE, GS_BASE, DS, ES, FS, GS,
    REGISTER_COUNT
};

/* Linux's, which QEMU's descriptor table does not follow. */
#define CODE_SELECTOR 0x33
#define STACK_SELECTOR 0x2b

#define USER_DEBUG_REGISTERS 848
#define USER_SIZE (USER_DEBUG_REGISTERS + 8 * DEBUG_REGISTER_COUNT)

#define WRITABLE_FLAGS (CC_C | CC_P | CC_A | CC_Z | CC_S | CC_O | TF_MASK | \
                        DF_MASK | NT_MASK | AC_MASK)

#define FXSAVE_SIZE 512
#define FXSAVE_XCR0 464
#define XSAVE_SIZE 832
#define XSAVE_PARTS (XSTATE_FP_MASK | XSTATE_SSE_MASK | XSTATE_YMM_MASK)
#define NOTE_XSTATE 0x202

enum { GETREGS = 12, SETREGS, GETFPREGS, SETFPREGS };

static const int places[CPU_NB_REGS] = {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15
};

const GuestTracing guest_tracing = { .call_step_code = TARGET_TRAP_BRKPT };

static uint64_t saved_parts(CPUX86State *env)
{
    return env->features[FEAT_1_ECX] & CPUID_EXT_XSAVE ?
           env->xcr0 & XSAVE_PARTS : 0;
}

void guest_registers_save(CPUX86State *env, GuestRegisters *registers)
{
    uint64_t *general = registers->general;

    memset(registers, 0, sizeof(*registers));
    for (int i = 0; i < CPU_NB_REGS; i++) {
        general[places[i]] = env->regs[i];
    }
    general[ORIG_RAX] = guest_task(env)->in_call ?
                        get_task_state(env_cpu(env))->orig_ax : -1;
    general[RIP] = env->eip;
    general[EFLAGS] = env->eflags;
    general[CS] = CODE_SELECTOR;
    general[SS] = STACK_SELECTOR;
    general[FS_BASE] = env->segs[R_FS].base;
    general[GS_BASE] = env->segs[R_GS].base;
    memcpy(registers->debug, guest_task(env)->tracee.debug_registers,
           sizeof(registers->debug));

    if (saved_parts(env)) {
        cpu_x86_xsave(env, registers->vector, XSAVE_SIZE, saved_parts(env));
    } else {
        cpu_x86_fxsave(env, registers->vector, FXSAVE_SIZE);
    }
    stq_le_p(registers->vector + FXSAVE_XCR0, saved_parts(env));
}

void guest_registers_load(CPUX86State *env, const GuestRegisters *registers)
{
    const uint64_t *general = registers->general;
    void *vector = (void *)registers->vector;

    for (int i = 0; i < CPU_NB_REGS; i++) {
        env->regs[i] = general[places[i]];
    }
    get_task_state(env_cpu(env))->orig_ax = general[ORIG_RAX];
    guest_task(env)->in_call = (int)general[ORIG_RAX] != -1;
    env->eip = general[RIP];
    env->eflags = (env->eflags & ~WRITABLE_FLAGS) |
                  (general[EFLAGS] & WRITABLE_FLAGS);
    env->segs[R_FS].base = general[FS_BASE];
    env->segs[R_GS].base = general[GS_BASE];
    memcpy(guest_task(env)->tracee.debug_registers, registers->debug,
           sizeof(registers->debug));

    if (saved_parts(env)) {
        cpu_x86_xrstor(env, vector, XSAVE_SIZE, saved_parts(env));
    } else {
        cpu_x86_fxrstor(env, vector, FXSAVE_SIZE);
    }
}

void *guest_register_set(GuestRegisters *registers, int note, size_t *size)
{
    switch (note) {
    case NT_PRSTATUS:
        *size = REGISTER_COUNT * sizeof(uint64_t);
        return registers->general;
    case NT_PRFPREG:
        *size = FXSAVE_SIZE;
        return registers->vector;
    case NOTE_XSTATE:
        *size = XSAVE_SIZE;
        return ldq_le_p(registers->vector + FXSAVE_XCR0) ? registers->vector
                                                         : NULL;
    default:
        return NULL;
    }
}

int guest_request_note(int request, bool *is_write)
{
    *is_write = request == SETREGS || request == SETFPREGS;
    return request == GETREGS || request == SETREGS ? NT_PRSTATUS :
           request == GETFPREGS || request == SETFPREGS ? NT_PRFPREG : 0;
}

int guest_peek_user(const GuestRegisters *registers, uint64_t offset,
                    uint64_t *value)
{
    if (offset % 8 || offset >= USER_SIZE) {
        return -EIO;
    }
    *value = offset / 8 < REGISTER_COUNT ? registers->general[offset / 8] :
             offset < USER_DEBUG_REGISTERS ? 0 :
             registers->debug[(offset - USER_DEBUG_REGISTERS) / 8];
    return 0;
}

int guest_poke_user(GuestRegisters *registers, uint64_t offset, uint64_t value)
{
    if (offset % 8 == 0 && offset / 8 < REGISTER_COUNT) {
        registers->general[offset / 8] = value;
        return 0;
    }
    if (offset % 8 || offset < USER_DEBUG_REGISTERS || offset >= USER_SIZE) {
        return -EIO;
    }
    return debug_register_set(registers->debug,
                              (offset - USER_DEBUG_REGISTERS) / 8, value);
}

bool guest_set_stepping(CPUX86State *env, bool on)
{
    bool was_on = env->eflags & TF_MASK;

    env->eflags = on ? env->eflags | TF_MASK : env->eflags & ~TF_MASK;
    return was_on;
}
