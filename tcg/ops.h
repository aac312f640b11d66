/*
 * TCG operations that we add for front ends.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_OPS_H
#define QEMU_LID_TCG_OPS_H

#include "exec/translation-block.h"
#include "hw/core/cpu.h"
#include "tcg/tcg.h"

/* The linker's names for the bounds of the emulator's own image. */
extern const char __executable_start[], _end[];

/* The offset from env of a field of CPUNegativeOffsetState. */
#define NEG_OFFSET(field) \
    ((intptr_t)offsetof(CPUNegativeOffsetState, field) - \
     (intptr_t)sizeof(CPUNegativeOffsetState))
#define CPU_OFFSET(field) \
    ((intptr_t)offsetof(CPUState, field) - (intptr_t)sizeof(CPUState))
#define LINKS_OFFSET(field) NEG_OFFSET(links.field)

static inline bool opcode_is_ours(TCGOpcode opc)
{
    return opc >= INDEX_op_jump_direct && opc <= INDEX_op_guest_store;
}

/*
 * For a call after which the guest has no use for its vector registers, and
 * before which they need not be in env.
 */
#define TCG_CALL_ENDS_VECTORS 0x80
/* For a helper that was compiled to keep the pins and all vector registers. */
#define TCG_CALL_KEEPS_PINS 0x40
#define TCG_CALL_LIGHT (TCG_CALL_NO_RWG | TCG_CALL_KEEPS_PINS)

/* Set-up, before the prologue is generated. */

/* Keeps a global in a host register for good, if there is one left. */
void tcg_pin_global(TCGTemp *global);
/* Says where in env the vector registers are that regions keep. */
void tcg_pin_vectors(intptr_t offset, intptr_t stride);
/* Names the global that holds the guest's PC outside generated code. */
void tcg_set_pc_global(TCGv_i64 pc);
/* Copies the pinned globals to env, if generated code raised the signal. */
void tcg_save_pinned_globals(CPUState *cpu, const ucontext_t *context);

/*
 * Exits. They stay in the block's mode, and need cflags that allow links.
 * @sp is the guest's stack pointer after the push or the pop. It only guides
 * the prediction of returns.
 */

static inline bool cflags_allow_links(uint32_t cflags)
{
    return !(cflags & (CF_NO_GOTO_TB | CF_NO_GOTO_PTR | CF_COUNT_MASK));
}

void tcg_gen_jump_direct(uint64_t target);
void tcg_gen_jump_indirect(TCGv_i64 target);
void tcg_gen_call_direct(uint64_t target, uint64_t return_pc, TCGv_i64 sp);
void tcg_gen_call_indirect(TCGv_i64 target, uint64_t return_pc, TCGv_i64 sp);
void tcg_gen_return_to(TCGv_i64 target, TCGv_i64 sp);

/* An address in the emulator's own image, that stays right in stored code. */
void tcg_gen_host_address(TCGv_ptr result, const void *address);

/* base + (index << shift) + displacement. Either register may be NULL. */
typedef struct TCGAddress {
    TCGv_i64 base, index;
    unsigned shift;     /* at most 3 */
    int32_t displacement;
} TCGAddress;

/* @size is MO_64, or MO_32 for a zero-extended result. */
void tcg_gen_lea(TCGv_i64 result, TCGAddress address, MemOp size);
/* Little-endian accesses that need no alignment. @memop is size and sign. */
void tcg_gen_guest_load(TCGv_i64 value, TCGAddress address, MemOp memop);
void tcg_gen_guest_store(TCGv_i64 value, TCGAddress address, MemOp memop);

/*
 * Narrow operations are _i32 opcodes on 64-bit values. They ignore the high
 * half of their inputs and clear that of their result, as both hosts do.
 */

#define TCGOP_NARROW 0x80   /* in TCGOP_FLAGS */

void tcg_gen_narrow_op(TCGOpcode opc, TCGv_i64 result, TCGv_i64 a, TCGv_i64 b);
void tcg_gen_narrow_brcond(TCGCond cond, TCGv_i64 a, TCGv_i64 b,
                           TCGLabel *label);
void tcg_gen_narrow_setcond(TCGCond cond, TCGv_i64 result,
                            TCGv_i64 a, TCGv_i64 b);
void tcg_gen_narrow_movcond(TCGCond cond, TCGv_i64 result,
                            TCGv_i64 a, TCGv_i64 b,
                            TCGv_i64 if_true, TCGv_i64 if_false);

/* Orders all accesses, on either side of a locked instruction. */
void tcg_gen_locked_fence(void);

#endif
