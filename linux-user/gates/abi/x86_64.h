/*
 * The x86-64 guest's part of abi.h
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/i386/fpu/native.h"

#define ABI_GPRS 6
#define ABI_SP R_ESP
#define ABI_FP R_EBP
#define ABI_RESULT R_EAX
#define ABI_SCRATCH R_R11
#define ABI_MMU_INDEX MMU_USER64_IDX
#define ABI_POINTER_TAG 0

#define ABI_STUB_CODE { 0x41, 0xff, 0xd3, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc }
#define ABI_STUB_CALL_SIZE 3
#define ABI_STUB_GATE_SIZE 1
#define ABI_STUB_UNWINDING                                                  \
    1, 0x78, 16,                /* factors 1 and -8; the return address */  \
    1, 0x1b,                    /* addresses are 32 bits and relative */    \
    0x0c, 6, 16,                /* the CFA is %rbp + 16 */                  \
    0x90, 1,                    /* the return address is at CFA - 8 */      \
    0x86, 2                     /* %rbp is at CFA - 16 */

#define abi_fpu_lend x86_fpu_lend
#define abi_fpu_reclaim x86_fpu_reclaim
#define abi_fpu_is_plain x86_fpu_is_plain
#define abi_fpu_set_scalar x86_fpu_set_scalar

/* The return address is above it already. */
typedef uint64_t AbiFrameRecord;

static inline int abi_argument(unsigned index)
{
    static const int registers[] = { R_EDI, R_ESI, R_EDX, R_ECX, R_R8, R_R9 };

    return registers[index];
}

static inline uint64_t *abi_regs(CPUX86State *env)
{
    return env->regs;
}

static inline uint64_t abi_scalar(CPUX86State *env, int n)
{
    return env->xmm_regs[n].ZMM_Q(0);
}

static inline uint64_t abi_thread_pointer(CPUX86State *env)
{
    return env->segs[R_FS].base;
}

static inline void abi_read_arguments(CPUX86State *env, LidRegs *regs,
                                      bool floats)
{
#pragma GCC unroll 8
    for (int i = 0; i < ABI_GPRS; i++) {
        regs->gpr[i] = env->regs[abi_argument(i)];
    }
    if (floats) {
#pragma GCC unroll 8
        for (int i = 0; i < LID_FPRS; i++) {
            regs->fpr[i] = abi_scalar(env, i);
        }
    }
    regs->stack = (uint64_t *)env->regs[R_ESP] + 1;
}

static inline void abi_write_arguments(CPUX86State *env, const LidRegs *regs,
                                       vaddr slot)
{
#pragma GCC unroll 8
    for (int i = 0; i < ABI_GPRS; i++) {
        env->regs[abi_argument(i)] = regs->gpr[i];
    }
#pragma GCC unroll 8
    for (int i = 0; i < LID_FPRS; i++) {
        x86_fpu_set_scalar(env, i, regs->fpr[i]);
    }
    env->regs[R_EAX] = LID_FPRS;
}

static inline void abi_read_results(CPUX86State *env, LidRegs *regs)
{
    regs->gpr[0] = env->regs[R_EAX];
    regs->gpr[1] = env->regs[R_EDX];
    regs->fpr[0] = abi_scalar(env, 0);
    regs->fpr[1] = abi_scalar(env, 1);
}

static inline void abi_write_results(CPUX86State *env, const LidRegs *regs,
                                     bool floats)
{
    env->regs[R_EAX] = regs->gpr[0];
    env->regs[R_EDX] = regs->gpr[1];
    x86_fpu_set_scalar(env, 0, regs->fpr[0]);
    x86_fpu_set_scalar(env, 1, regs->fpr[1]);
}

static inline AbiFrameRecord abi_frame_record(CPUX86State *env)
{
    return env->regs[R_EBP];
}

static inline void abi_leave_frame(CPUX86State *env, AbiFrameRecord record)
{
    env->regs[R_EBP] = record;
}

static inline void abi_jump(CPUX86State *env, vaddr pc)
{
    env->eip = pc;
}

static inline void abi_return(CPUX86State *env)
{
    env->eip = *(uint64_t *)env->regs[R_ESP];
    env->regs[R_ESP] += 8;
}

/* Makes the function return to @pc, where the stack has @note on top. */
static inline void abi_gen_divert_return(const GateBlock *b, vaddr pc,
                                         uint64_t note)
{
    TCGv top = tcg_temp_new();

    tcg_gen_subi_tl(top, b->regs[R_ESP], 8);
    tcg_gen_qemu_st_tl(tcg_constant_tl(note), top, ABI_MMU_INDEX, MO_LEUQ);
    tcg_gen_subi_tl(top, top, 8);
    tcg_gen_qemu_st_tl(tcg_constant_tl(pc), top, ABI_MMU_INDEX, MO_LEUQ);
    tcg_gen_mov_tl(b->regs[R_ESP], top);
}

/* Drops the note, so that a return goes to the function's caller. */
static inline void abi_gen_end_diversion(const GateBlock *b)
{
    tcg_gen_addi_tl(b->regs[R_ESP], b->regs[R_ESP], 8);
}

/* After a prologue's saves have been undone. It does nothing else here. */
static inline void abi_gen_restore_return_address(const GateBlock *b)
{
}
