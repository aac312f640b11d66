/*
 * The AArch64 guest's part of abi.h
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/arm/state/fpu.h"

#define ABI_GPRS 8
#define ABI_SP 31
#define ABI_FP 29
#define ABI_LR 30
#define ABI_RESULT 0
#define ABI_SCRATCH 17
#define ABI_MMU_INDEX (ARMMMUIdx_E10_0 & ARM_MMU_IDX_COREIDX_MASK)
#define ABI_POINTER_TAG (UINT64_C(0xff) << 56)

/* blr x17, and three undefined instructions */
#define ABI_STUB_CODE { 0x20, 0x02, 0x3f, 0xd6, [15] = 0 }
#define ABI_STUB_CALL_SIZE 4
#define ABI_STUB_GATE_SIZE 4
#define ABI_STUB_UNWINDING                                                  \
    4, 0x78, 30,                /* factors 4 and -8; the return address */  \
    1, 0x1b,                    /* addresses are 32 bits and relative */    \
    0x0c, 29, 16,               /* the CFA is x29 + 16 */                   \
    0x9e, 1,                    /* x30 is at CFA - 8 */                     \
    0x9d, 2                     /* x29 is at CFA - 16 */

#define abi_fpu_lend arm_fpu_lend
#define abi_fpu_reclaim arm_fpu_reclaim
#define abi_fpu_is_plain arm_fpu_is_plain
#define abi_fpu_set_scalar arm_fpu_set_scalar

/* A struct of floats comes back in up to this many registers. */
#define FLOAT_RESULTS 4

typedef struct AbiFrameRecord {
    uint64_t fp, lr;
} AbiFrameRecord;

static inline int abi_argument(unsigned index)
{
    return index;
}

static inline uint64_t *abi_regs(CPUARMState *env)
{
    return env->xregs;
}

static inline uint64_t abi_scalar(CPUARMState *env, int n)
{
    return env->vfp.zregs[n].d[0];
}

static inline uint64_t abi_thread_pointer(CPUARMState *env)
{
    return env->cp15.tpidr_el[0];
}

/* Wide loads of registers that were just stored one by one would stall. */
static inline void copy_words(uint64_t *to, const volatile uint64_t *from,
                              int count)
{
#pragma GCC unroll 9
    for (int i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

/* x8, the pointer to a large result, goes along with the arguments. */
static inline void abi_read_arguments(CPUARMState *env, LidRegs *regs,
                                      bool floats)
{
    copy_words(regs->gpr, env->xregs, ABI_GPRS + 1);
    if (floats) {
#pragma GCC unroll 8
        for (int i = 0; i < LID_FPRS; i++) {
            regs->fpr[i] = abi_scalar(env, i);
        }
    }
    regs->stack = (uint64_t *)env->xregs[ABI_SP];
}

/* Lazy binding finds its slot in x16, where a PLT entry leaves it. */
static inline void abi_write_arguments(CPUARMState *env, const LidRegs *regs,
                                       vaddr slot)
{
    env->xregs[16] = slot;
    copy_words(env->xregs, regs->gpr, ABI_GPRS + 1);
#pragma GCC unroll 8
    for (int i = 0; i < LID_FPRS; i++) {
        arm_fpu_set_scalar(env, i, regs->fpr[i]);
    }
}

static inline void abi_read_results(CPUARMState *env, LidRegs *regs)
{
    copy_words(regs->gpr, env->xregs, 2);
    for (int i = 0; i < FLOAT_RESULTS; i++) {
        regs->fpr[i] = abi_scalar(env, i);
    }
}

static inline void abi_write_results(CPUARMState *env, const LidRegs *regs,
                                     bool floats)
{
    copy_words(env->xregs, regs->gpr, 2);
    for (int i = 0; floats && i < FLOAT_RESULTS; i++) {
        arm_fpu_set_scalar(env, i, regs->fpr[i]);
    }
}

static inline AbiFrameRecord abi_frame_record(CPUARMState *env)
{
    return (AbiFrameRecord) { env->xregs[ABI_FP], env->xregs[ABI_LR] };
}

static inline void abi_leave_frame(CPUARMState *env, AbiFrameRecord record)
{
    env->xregs[ABI_FP] = record.fp;
    env->xregs[ABI_LR] = record.lr;
}

/* The gate has stood for the landing pad that its caller's branch needed. */
static inline void abi_jump(CPUARMState *env, vaddr pc)
{
    env->pc = pc;
    env->btype = 0;
}

static inline void abi_return(CPUARMState *env)
{
    abi_jump(env, env->xregs[ABI_LR]);
}

/* Makes the function return to @pc, where the stack has @note on top. */
static inline void abi_gen_divert_return(const GateBlock *b, vaddr pc,
                                         uint64_t note)
{
    TCGv top = tcg_temp_new();

    tcg_gen_subi_tl(top, b->regs[ABI_SP], 8);
    tcg_gen_qemu_st_tl(b->regs[ABI_LR], top, ABI_MMU_INDEX, MO_LEUQ);
    tcg_gen_subi_tl(top, top, 8);
    tcg_gen_qemu_st_tl(tcg_constant_tl(note), top, ABI_MMU_INDEX, MO_LEUQ);
    tcg_gen_mov_tl(b->regs[ABI_SP], top);
    tcg_gen_movi_tl(b->regs[ABI_LR], pc);
}

/* Drops the note, so that a return goes to the function's caller. */
static inline void abi_gen_end_diversion(const GateBlock *b)
{
    TCGv slot = tcg_temp_new();

    tcg_gen_addi_tl(slot, b->regs[ABI_SP], 8);
    tcg_gen_qemu_ld_tl(b->regs[ABI_LR], slot, ABI_MMU_INDEX, MO_LEUQ);
    tcg_gen_addi_tl(b->regs[ABI_SP], slot, 8);
}

/* After a prologue's saves have been undone. It may have signed x30. */
static inline void abi_gen_restore_return_address(const GateBlock *b)
{
    tcg_gen_extract_tl(b->regs[ABI_LR], b->regs[ABI_LR], 0, 48);
}
