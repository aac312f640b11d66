/*
 * What our translators add to the CPU's state
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_STATE_HOST_STATE_H
#define TARGET_ARM_STATE_HOST_STATE_H

#include "target/native-state.h"

/* Bits of a block's flags, above those that QEMU uses. */
#define ARM_MODE_FLUSHES (1u << 29)     /* FPCR.FZ is set */
#define ARM_MODE_SOFT_FLOAT (1u << 30)  /* TCG does all floating point */
#define ARM_MODE_HAS_TAGS (1u << 31)    /* pointers have used their top byte */

/* In place of packed flags, while QEMU's NF, ZF, CF and VF hold them. */
#define FLAGS_ARE_UNPACKED 0x80

/* Packed flags are what SETO and LAHF give. The carry is x86's, a borrow. */
#define PACKED_V_BIT 0
#define PACKED_NOT_C_BIT 8
#define PACKED_Z_BIT 14
#define PACKED_N_BIT 15

typedef struct ArmHostState {
    uint16_t packed_flags;
    /* In cpu_exec(), so the host's FPU has the rounding mode and new flags. */
    bool in_guest;
    uint32_t tag_faults;
    uint64_t zero;              /* XZR, as an operand */
} ArmHostState;

/*
 * Whether the CPU has no feature that changes how blocks are translated as it
 * runs. If it has one, QEMU's own translator and exits do everything.
 */
bool arm_cpu_is_plain(CPUArchState *env);

/* The hooks in QEMU's target/arm/. */
#ifdef CONFIG_LID
void arm_enter_guest(CPUState *cpu);
void arm_leave_guest(CPUState *cpu);
void arm_adjust_block_key(CPUArchState *env, vaddr *pc, uint64_t *cs_base,
                          uint32_t *flags);
uint32_t arm_fpu_host_flags(CPUArchState *env);
void arm_fpu_changed(CPUArchState *env);
#else
#define arm_enter_guest NULL
#define arm_leave_guest NULL
#define arm_adjust_block_key(env, pc, cs_base, flags) ((void)0)
#define arm_fpu_host_flags(env) 0
#define arm_fpu_changed(env) ((void)0)
#endif

#endif
