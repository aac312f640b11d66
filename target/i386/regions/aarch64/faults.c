/*
 * Faults in generated code: polls, replays, and the guest's own
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu-common.h"
#include "exec/exec-all.h"
#include "exec/page-protection.h"
#include "accel/tcg/tb-internal.h"
#include "tcg/insn-start-words.h"
#include "tcg/tcg.h"
#include "target/i386/fpu/traps.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/cache/cache.h"
#include "tcg/links.h"
#include "tcg/regions.h"

/* The signal that is being handled. A region unwinds for nothing else. */
static __thread const mcontext_t *fault;

static uint64_t value_of(Reg reg)
{
    return reg == NZCV ? fault->pstate : reg == ZR ? 0 : fault->regs[reg];
}

void region_restore_state(CPUX86State *env, const TranslationBlock *tb,
                          uint64_t state)
{
    Flags flags = { .word = state };
    FlagClass classes = part_classes(flags.part);

    env->cc_dst = value_of(flags.a);
    env->cc_src = flags.b != CONSTANT ? value_of(flags.b) : flags.constant;
    if (flags.c) {
        env->cc_src2 = value_of(flags.c);
    }
    if (flags.op != CC_OP_DYNAMIC) {
        env->cc_op = recipe_word(flags);
    }
    env->cc_op |= classes << R_RECIPE_PARTS_SHIFT;
    for (int i = 0; i < ARRAY_SIZE(env->cc_parts); i++) {
        if (classes & BIT(i)) {
            env->cc_parts[i] = (X86FlagPart) { value_of(flags.part_reg),
                                               part_word(flags) };
        }
    }
}

static G_NORETURN void unwind_and_leave(CPUState *cpu, ucontext_t *context)
{
    tcg_save_pinned_globals(cpu, context);
    cpu_restore_state(cpu, context->uc_mcontext.pc + GETPC_ADJ);
    sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL);
    cpu_loop_exit_noexc(cpu);
}

/* The thread is wanted in the dispatcher. A lost push only costs a lookup. */
static void answer_poll(CPUState *cpu, ucontext_t *context)
{
    ReturnStack *stack = &cpu->neg.links.returns;
    mcontext_t *host = &context->uc_mcontext;
    ReturnEntry *top = (void *)host->regs[REG_RETURN_STACK];
    uint32_t insn = *(const uint32_t *)host->pc;

    return_stack_force_open(stack);
    if (insn == INSN_POP_RETURN && top < return_stack_bottom(stack)) {
        host->regs[REG_RETURN_STACK] += sizeof(*top);
    }
    if (insn == INSN_POP_RETURN ||
        (host->pc >= (uintptr_t)link_stubs.buffer &&
         host->pc < (uintptr_t)end_of_stubs)) {
        host->pc = (uintptr_t)link_stubs.leave_at;
    } else {
        unwind_and_leave(cpu, context);
    }
}

/* Whatever leads to a stored region's entry then looks for a new one. */
static void withdraw(const TranslationBlock *tb)
{
    const void *entry = tb->tc.ptr + BLOCK_JUMP_ENTRY;
    const void *exit = tb->tc.ptr + tb->tc.size - OWN_EXIT_SIZE;

    tb_cache_withdraw(tb, entry, JUMP | (exit - entry) >> 2);
}

static void avoid_access(uintptr_t host_pc, vaddr pc)
{
    WITH_MMAP_LOCK_GUARD() {
        TranslationBlock *tb = tcg_tb_lookup(host_pc);

        note_access_fault(pc);
        if (tb_cache_contains(tb->tc.ptr)) {
            withdraw(tb);
        } else {
            tb_phys_invalidate(tb, -1);
        }
    }
}

bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context)
{
    ReturnStack *stack = &cpu->neg.links.returns;
    mcontext_t *host = &context->uc_mcontext;
    uint64_t row[TARGET_INSN_START_WORDS];
    Flags flags;

    if ((info->si_signo != SIGSEGV && info->si_signo != SIGBUS) ||
        !in_code_gen_buffer((void *)host->pc - tcg_splitwx_diff)) {
        return false;
    }
    fault = host;
    if (return_stack_overflows_to(stack, info->si_addr) &&
        *(const uint32_t *)host->pc == INSN_PUSH_RETURN) {
        host->regs[REG_RETURN_STACK] = (uintptr_t)return_stack_bottom(stack);
        return true;
    }
    if (return_stack_has(stack, info->si_addr)) {
        answer_poll(cpu, context);
        return true;
    }
    if (!cpu_unwind_state_data(cpu, host->pc + GETPC_ADJ, row) ||
        FIELD_EX64(row[1], RECIPE, OP) != RECIPE_OF_REGION) {
        return false;
    }
    flags.word = row[1] >> R_RECIPE_OP_LENGTH;
    if ((info->si_signo == SIGBUS && info->si_code == BUS_ADRALN) ||
        (*(const uint32_t *)host->pc & EXCLUSIVE_PAIR_MASK) == STXP) {
        avoid_access(host->pc, row[0]);
    } else if (!flags.replay) {
        return false;
    }
    if (flags.replay) {
        links_replay(cpu, flags.replay);
    }
    unwind_and_leave(cpu, context);
}

void region_note_replay(CPUState *cpu)
{
    x86_fpu_note_replay(cpu_env(cpu));
}
