/*
 * The guest's state, on the way into and out of generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "cpu-features.h"
#include "target/arm/state/fpu.h"
#include "tcg/links.h"

/* Each costs a signal. So many take as long as translating a program again. */
#define MAX_TAG_FAULTS 1000

bool arm_cpu_is_plain(CPUARMState *env)
{
    ARMCPU *cpu = env_archcpu(env);

    return !cpu_isar_feature(aa64_sve, cpu) &&
           !cpu_isar_feature(aa64_sme, cpu) &&
           !cpu_isar_feature(aa64_bti, cpu) &&
           !cpu_isar_feature(aa64_mte_insn_reg, cpu) &&
           !cpu_isar_feature(aa64_mops, cpu) &&
           !cpu_isar_feature(aa64_lse2, cpu) &&
           !cpu_isar_feature(aa64_afp, cpu);
}

void arm_enter_guest(CPUState *cpu)
{
    CPUARMState *env = cpu_env(cpu);

    env->host.packed_flags = FLAGS_ARE_UNPACKED;
    env->host.in_guest = true;
    arm_fpu_changed(env);
}

void arm_leave_guest(CPUState *cpu)
{
    CPUARMState *env = cpu_env(cpu);
    uint32_t packed = env->host.packed_flags;

    if (!(packed & FLAGS_ARE_UNPACKED)) {
        env->NF = packed << (31 - PACKED_N_BIT);
        env->ZF = !extract32(packed, PACKED_Z_BIT, 1);
        env->CF = !extract32(packed, PACKED_NOT_C_BIT, 1);
        env->VF = packed << (31 - PACKED_V_BIT);
    }
    arm_fpu_unload(env);
    env->host.in_guest = false;
}

static uint32_t float_mode(CPUARMState *env)
{
    if (likely(!(env->vfp.fpcr & (FPCR_FZ | FPCR_DN | FPCR_AHP)))) {
        return 0;
    }
    /* A result that Arm would flush is inexact on the host. */
    return !(env->vfp.fpcr & (FPCR_DN | FPCR_AHP)) &&
           (vfp_get_fpsr(env) & FPSR_IXC) ? ARM_MODE_FLUSHES
                                          : ARM_MODE_SOFT_FLOAT;
}

void arm_adjust_block_key(CPUARMState *env, vaddr *pc, uint64_t *cs_base,
                          uint32_t *flags)
{
    if (!links_in_use) {
        return;
    }
    /* A region's branches leave the tag on. */
    *pc = env->pc &= sextract64(env->pc, 0, 56);
    /* These flags never change on a plain CPU. */
    *cs_base = 0;
    *flags |= float_mode(env) |
              (env->host.tag_faults > MAX_TAG_FAULTS ? ARM_MODE_HAS_TAGS : 0);
}
