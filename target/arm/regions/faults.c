/*
 * The guest's state at a fault in a region
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/tb-internal.h"
#include "exec/cpu-common.h"
#include "exec/exec-all.h"
#include "tcg/insn-start-words.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vectors.h"

/* The second word of a row. TCG's rows have 0 there. */
FIELD(ROW, IS_REGION, 0, 1)
FIELD(ROW, HOST_FLAGS, 1, 2)
FIELD(ROW, DIRTY_HOMES, 3, VECTOR_HOMES)
FIELD(ROW, HOMED, 3 + VECTOR_HOMES, 32)

#define TRAP_GENERAL_PROTECTION 13
#define EFLAGS_OVERFLOW_BIT 11

uint64_t region_row_word(uint64_t state)
{
    return state | R_ROW_IS_REGION_MASK;
}

void may_fault(void)
{
    uint64_t row = emitter.state.host_flags << R_ROW_HOST_FLAGS_SHIFT;

    if (!emitter.region) {
        return;
    }
    for (uint32_t set = emitter.state.dirty; set; set &= set - 1) {
        int home = vector_home(emitter.homed, ctz32(set)) - VECTOR_TEMPS;

        row |= BIT_ULL(R_ROW_DIRTY_HOMES_SHIFT + home) |
               (uint64_t)emitter.homed << R_ROW_HOMED_SHIFT;
    }
    region_begin_row(emitter.insn->pc, row);
}

static void copy_flags(CPUARMState *env, uint64_t eflags, HostFlags how)
{
    if (how) {
        eflags ^= how == FLAGS_CARRY;
        env->host.packed_flags = (uint8_t)eflags << 8 |
                                 extract64(eflags, EFLAGS_OVERFLOW_BIT, 1);
    }
}

static void copy_vectors(CPUARMState *env, const ucontext_t *context,
                         uint64_t row)
{
    uint32_t homed = FIELD_EX64(row, ROW, HOMED);

    for (uint32_t set = homed; set; set &= set - 1) {
        Reg home = vector_home(homed, ctz32(set));

        if (FIELD_EX64(row, ROW, DIRTY_HOMES) & BIT(home - VECTOR_TEMPS)) {
            memcpy(&env->vfp.zregs[ctz32(set)],
                   &context->uc_mcontext.fpregs->_xmm[home], 16);
        }
    }
}

/* The address is not canonical, most likely because it has a tag. */
static G_NORETURN void replay_access(CPUState *cpu, const ucontext_t *context,
                                     vaddr pc)
{
    CPUARMState *env = cpu_env(cpu);

    tcg_save_pinned_globals(cpu, context);
    env->pc = pc;
    env->host.tag_faults++;
    sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL);
    links_replay(cpu, 1);
    cpu_loop_exit_noexc(cpu);
}

bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context)
{
    const greg_t *regs = context->uc_mcontext.gregs;
    uint64_t row[TARGET_INSN_START_WORDS];

    if (!regions_in_use ||
        (info->si_signo != SIGSEGV && info->si_signo != SIGBUS) ||
        !cpu_unwind_state_data(cpu, regs[REG_RIP] + GETPC_ADJ, row) ||
        !FIELD_EX64(row[1], ROW, IS_REGION)) {
        return false;
    }
    copy_flags(cpu_env(cpu), regs[REG_EFL],
               FIELD_EX64(row[1], ROW, HOST_FLAGS));
    copy_vectors(cpu_env(cpu), context, row[1]);
    if (regs[REG_TRAPNO] == TRAP_GENERAL_PROTECTION) {
        replay_access(cpu, context, row[0]);
    }
    return false;
}

void region_note_replay(CPUState *cpu)
{
    /* These regions never leave by SITE_REPLAY. */
    g_assert_not_reached();
}
