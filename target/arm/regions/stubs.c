/*
 * Code that all regions share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/exact-float.h"
#include "target/arm/regions/vectors.h"
#include "tcg/x86_64/conventions.h"

#define HOST_VECTORS 16

static void begin_stub(int stub)
{
    link_stubs.host[stub] = asm_address();
}

static void emit_jump_to(const void *stub)
{
    asm_branch(OP_JMP, tcg_splitwx_to_rw(stub));
}

/* Appends the carry to RAX, and then @distance zeros. */
static void emit_shift_in_carry(int distance)
{
    asm_op(OP_ADC, RAX, in_reg(RAX));
    if (distance) {
        asm_op_imm(OP_SHIFT_IMM8, 4, in_reg(RAX), distance, 1);
    }
}

/* Leaves in RAX what TCG's blocks keep in four words. */
static void emit_pack_flags_stub(void)
{
    begin_stub(STUB_PACK_FLAGS);
    asm_constant(RAX, 0);
    asm_op_imm(OP_BT_IMM8, BIT_TEST, ENV(NF), 31, 1);
    emit_shift_in_carry(PACKED_N_BIT - PACKED_Z_BIT - 1);
    emit_with_constant(ARITH_CMP, false, ENV(ZF), 1);
    emit_shift_in_carry(PACKED_Z_BIT - PACKED_NOT_C_BIT - 1);
    emit_with_constant(ARITH_CMP, false, ENV(CF), 1);
    emit_shift_in_carry(PACKED_NOT_C_BIT - PACKED_V_BIT - 1);
    asm_op_imm(OP_BT_IMM8, BIT_TEST, ENV(VF), 31, 1);
    emit_shift_in_carry(0);
    asm_bare(OP_RET);
}

/* These are called as a block is, with the target in RDX. */
static void emit_call_stubs(void)
{
    link_stubs.leave_at_call = asm_address();
    begin_stub(STUB_MISSED_CALL);
    asm_constant(RCX, SITE_INDIRECT);

    begin_stub(STUB_LINK_CALL);
    emit_note_call(RSI);
    asm_load(RAX, in_reg(RDX));
    emit_jump_to(link_stubs.link);
}

/* As links_replay(), for the instruction at RAX. */
static void emit_replay_stub(void)
{
    begin_stub(STUB_REPLAY);
    asm_op(OP_LOAD, RCX, at(RBP, CPU_OFFSET(tcg_cflags)));
    emit_with_constant(ARITH_OR, false, in_reg(RCX), CF_NOIRQ | 1);
    asm_op(OP_STORE, RCX, at(RBP, CPU_OFFSET(cflags_next_tb)));
    emit_jump_to(link_stubs.leave_at);
}

static void emit_move_vectors(Opcode op)
{
    for (int n = 0; n < HOST_VECTORS; n++) {
        asm_op(op, n, at(RSP, 16 * n));
    }
}

/* Takes an ExactFloat in EAX. It changes only RAX and the result. */
static void emit_exact_float_stub(void)
{
    /* With the flags and the return address, they keep the stack aligned. */
    static const Reg saved[] = { RDX, RSI, RDI, 8, 9, 10, 11, RCX };

    begin_stub(STUB_EXACT_FLOAT);
    asm_bare(OP_PUSHF);
    for (int i = 0; i < ARRAY_SIZE(saved); i++) {
        asm_in_opcode(OP_PUSH, saved[i]);
    }
    asm_op(OP_LEA | OP_W, RSP, at(RSP, -16 * HOST_VECTORS));
    emit_move_vectors(OP_VMOVDQU_STORE);

    asm_load(RDI, in_reg(RBP));
    asm_load(RSI, in_reg(RSP));
    asm_load(RDX, in_reg(RAX));
    asm_constant(RAX, (uintptr_t)compute_exactly);
    asm_op(OP_GROUP5, GROUP5_CALL, in_reg(RAX));

    emit_move_vectors(OP_VMOVDQU);
    asm_op(OP_LEA | OP_W, RSP, at(RSP, 16 * HOST_VECTORS));
    for (int i = ARRAY_SIZE(saved) - 1; i >= 0; i--) {
        asm_in_opcode(OP_POP, saved[i]);
    }
    /* POPF is slow. */
    asm_in_opcode(OP_POP, RAX);
    asm_op_imm(OP_SHIFT_IMM8 | OP_66, 0, in_reg(RAX), 8, 1);
    asm_op_imm(OP_ARITH_BYTE, ARITH_AND, in_reg(RAX), 8, 1);
    asm_op_imm(OP_ARITH_BYTE, ARITH_ADD, in_reg(RAX), INT8_MAX, 1);
    asm_bare(OP_SAHF);
    asm_bare(OP_RET);
}

void region_emit_stubs(void)
{
    emit_pack_flags_stub();
    emit_call_stubs();
    emit_replay_stub();
    emit_exact_float_stub();
}
