/*
 * Faults in generated code: polls, replays, and the guest's own
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/tb-internal.h"
#include "exec/cpu-common.h"
#include "exec/exec-all.h"
#include "tcg/insn-start-words.h"
#include "target/i386/flags.h"
#include "target/i386/fpu/traps.h"
#include "target/i386/regions/x86_64/emitter.h"
#include "target/i386/tcg/helper-tcg.h"

/* A signal's frame has XSAVE's standard layout. */
typedef struct SavedVectors {
    X86LegacyXSaveArea legacy;
    X86XSaveHeader header;
    XSaveAVX avx;
} SavedVectors;

/* The signal that is being handled. A region unwinds for nothing else. */
static __thread const greg_t *fault;

static uint64_t value_of(Reg reg)
{
    static const uint8_t index[] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    };

    return fault[index[reg]];
}

void region_restore_state(CPUX86State *env, const TranslationBlock *tb,
                          uint64_t state)
{
    const Frame *frame = frame_of(env_cpu(env));
    unsigned borrowed = FIELD_EX64(state, ROW, BORROWED);

    for (Reg reg = 0; reg < CPU_NB_REGS; reg++) {
        env->regs[reg] = value_of(host_register(reg));
    }
    env->regs[R_R10] = frame->r10;
    env->regs[R_R11] = frame->r11;
    env->regs[R_ESP] += FIELD_SEX64(state, ROW, SP_LAG);
    for (int i = 0; borrowed; i++, borrowed >>= 4) {
        env->regs[borrowed & 15] = frame->borrowed[i];
    }
    if (FIELD_EX64(state, ROW, RCX_IS_IN_FRAME)) {
        env->regs[R_ECX] = frame->rcx;
    }
    if (FIELD_EX64(state, ROW, PC_IS_IN_SCRATCH)) {
        env->eip = value_of(SCRATCH);
    }
    env->cc_op = CC_OP_EFLAGS;
    env->cc_src = fault[REG_EFL] & ARITHMETIC_FLAGS;
    env->df = fault[REG_EFL] & DF_MASK ? -1 : 1;
}

/* The kernel always writes the low halves, but the others only if in use. */
static void copy_vectors(CPUX86State *env, const ucontext_t *context)
{
    const SavedVectors *saved = (void *)context->uc_mcontext.fpregs;

    for (int n = 0; n < CPU_NB_REGS; n++) {
        XMMReg *halves = &env->xmm_regs[n].ZMM_X(0);

        memcpy(&halves[0], saved->legacy.xmm_regs[n], sizeof(XMMReg));
        if (saved->header.xstate_bv & XSTATE_YMM_MASK) {
            memcpy(&halves[1], saved->avx.ymmh[n], sizeof(XMMReg));
        } else {
            halves[1] = (XMMReg) { };
        }
    }
}

static void unwind(CPUState *cpu, const ucontext_t *context, vaddr pc,
                   uint64_t state)
{
    cpu_env(cpu)->eip = pc;
    region_restore_state(cpu_env(cpu), NULL, state);
    sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL);
}

/* The thread is wanted in the dispatcher. */
static G_NORETURN void answer_poll(CPUState *cpu, const ucontext_t *context,
                                   vaddr pc, uint64_t state)
{
    return_stack_force_open(&cpu->neg.links.returns);
    unwind(cpu, context, pc, state);
    cpu_loop_exit_noexc(cpu);
}

/* For any but a page fault. TCG decides about what the host finds invalid. */
static G_NORETURN void pass_on_trap(CPUState *cpu, const ucontext_t *context,
                                    vaddr pc, uint64_t state)
{
    int trap = fault[REG_TRAPNO];

    unwind(cpu, context, pc, state);
    if (!FIELD_EX64(state, ROW, WANTS_REPLAY) &&
        (trap == EXCP00_DIVZ || trap == EXCP0C_STACK || trap == EXCP0D_GPF ||
         trap == EXCP10_COPR || trap == EXCP13_SIMD)) {
        raise_exception(cpu_env(cpu), trap);
    }
    links_replay(cpu, 1);
    cpu_loop_exit_noexc(cpu);
}

static bool is_at_call_entry(uintptr_t host_pc)
{
    return host_pc == (uintptr_t)tcg_tb_lookup(host_pc)->tc.ptr +
                      REGION_CALL_ENTRY;
}

/* The kernel also sends others, such as SIGALRM, with a positive code. */
static bool is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE ||
           signal == SIGILL;
}

bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context)
{
    uintptr_t host_pc = context->uc_mcontext.gregs[REG_RIP];
    uint64_t row[TARGET_INSN_START_WORDS], state;
    bool is_poll;

    if (!regions_in_use || !is_fault(info->si_signo)) {
        return false;
    }
    if (!in_code_gen_buffer((void *)host_pc - tcg_splitwx_diff)) {
        return cpu && return_stack_absorb_fault(&cpu->neg.links.returns,
                                                info->si_addr);
    }
    fault = context->uc_mcontext.gregs;
    if (!frame_of(cpu)->vectors_are_in_env) {
        copy_vectors(cpu_env(cpu), context);
        copy_units_from_context(cpu_env(cpu), context);
    }

    is_poll = info->si_signo == SIGSEGV &&
              return_stack_has(&cpu->neg.links.returns, info->si_addr);
    if (is_poll && is_in_return_stub(host_pc)) {
        answer_poll(cpu, context, 0, ROW_AT_TARGET);
    }
    if (!cpu_unwind_state_data(cpu, host_pc + GETPC_ADJ, row)) {
        return false;
    }
    if (FIELD_EX64(row[1], RECIPE, OP) != RECIPE_OF_REGION) {
        if (is_poll && is_at_call_entry(host_pc)) {
            answer_poll(cpu, context, row[0], 0);
        }
        return false;
    }
    state = row[1] >> R_RECIPE_OP_LENGTH;
    if (is_poll) {
        answer_poll(cpu, context, row[0], state);
    }
    if (fault[REG_TRAPNO] != EXCP0E_PAGE) {
        pass_on_trap(cpu, context, row[0], state);
    }
    return false;
}

void region_note_replay(CPUState *cpu)
{
    /* This host's regions never leave by SITE_REPLAY. */
    g_assert_not_reached();
}

void region_enter_mode(uint32_t cflags)
{
    /* Every mode has the host's own memory order. */
}
