/*
 * A gate at the entry of a region
 *
 * A gate is where a function starts. So the flags, R10, R11 and the vector
 * registers that hold no argument are dead, and C code may change them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/x86_64/emitter.h"

#define ARGUMENT_VECTORS 8
#define RESULT_VECTORS 2

#define ALL_REGS (0xffff & ~BIT(R_R10) & ~BIT(R_R11))
#define CALLEE_SAVED                                                        \
    (BIT(R_EBX) | BIT(R_EBP) | BIT(R_R12) | BIT(R_R13) | BIT(R_R14) |       \
     BIT(R_R15))

static void emit_move_registers(Opcode op, uint32_t set)
{
    for (; set; set &= set - 1) {
        Reg guest = ctz32(set);

        asm_op(op | OP_W, host_register(guest), ENV(SCRATCH, regs[guest]));
    }
}

static void emit_move_vectors(Opcode op, int first, int end)
{
    for (int n = first; n < end; n++) {
        asm_op(op, n, ENV(SCRATCH, xmm_regs[n]));
    }
}

static uint8_t *emit_skip_unless_bound(const GateCall *gate, vaddr pc)
{
    asm_constant(SCRATCH, (uintptr_t)gate->expected);
    asm_load(SCRATCH, at(SCRATCH, 0));
    asm_store(FRAME(target), SCRATCH);
    asm_constant(SCRATCH, gate->slot);
    begin_row(pc, 0);
    asm_load(SCRATCH, at(SCRATCH, 0));
    asm_op(OP_CMP | OP_W, SCRATCH, FRAME(target));
    return asm_skip_far(OP_JCC | (SHORT_JNE & 15));
}

/* A call and a return would be out of step with those on the other stack. */
static void emit_jump_and_resume(void)
{
    uint8_t *end_of_address;

    asm_code_address(R_ECX, asm_here());
    end_of_address = asm_here();
    asm_in_opcode(OP_PUSH, R_ECX);
    asm_op(OP_GROUP5, GROUP5_JMP, in_reg(R_EAX));

    asm_land_far(end_of_address);
    asm_load(R_ESP, at(R_EDI, LINKS_OFFSET(host_saved[0])));
    asm_op(OP_LOAD, R_EAX, in_reg(R_ESI));
}

static void emit_save_state(const GateCall *gate)
{
    asm_bare(OP_CLD);
    asm_load(SCRATCH, FRAME(env));
    emit_move_registers(OP_STORE, ALL_REGS);
    emit_move_vectors(OP_VMOVDQU_STORE, 0, gate->vector_count);
    asm_op_imm(OP_STORE_IMM32, 0, ENV(SCRATCH, df), 1, 4);
}

/* The arguments are where the host's function expects them. */
static void emit_leaf_call(const GateCall *gate)
{
    asm_constant(R_EAX, gate->leaf);
    asm_store(ENV(SCRATCH, native.leaf), R_EAX);
    asm_constant(R_EAX, (uintptr_t)gate->helper);
    asm_op(OP_GROUP5, GROUP5_CALL, in_reg(R_EAX));
    asm_load(SCRATCH, FRAME(env));
    asm_op_imm(OP_STORE_IMM32 | OP_W, 0, ENV(SCRATCH, native.leaf), 0, 4);
    emit_move_registers(OP_LOAD, ALL_REGS & ~CALLEE_SAVED & ~BIT(R_EAX));
}

/* Sets ZF unless the helper returns true. */
static void emit_helper_call(const GateCall *gate)
{
    asm_load(R_EDI, in_reg(SCRATCH));
    asm_constant(R_ESI, gate->arguments[0]);
    asm_constant(R_EDX, gate->arguments[1]);
    asm_constant(R_EAX, (uintptr_t)gate->helper);
    if (gate->switches_stacks) {
        emit_jump_and_resume();
    } else {
        asm_constant(R_ECX, gate->arguments[2]);
        asm_op(OP_GROUP5, GROUP5_CALL, in_reg(R_EAX));
    }
    asm_op(OP_TEST_BYTE, R_EAX, in_reg(R_EAX));

    asm_load(SCRATCH, FRAME(env));
    emit_move_registers(OP_LOAD, gate->switches_stacks
                                 ? ALL_REGS : ALL_REGS & ~CALLEE_SAVED);
}

static void emit_callback(vaddr stub)
{
    emit_move_registers(OP_LOAD, BIT(R_EBP));
    emit_move_vectors(OP_VMOVDQU, 0, ARGUMENT_VECTORS);
    asm_load(SCRATCH, ENV(SCRATCH, regs[R_R11]));
    asm_store(FRAME(r11), SCRATCH);
    emit_goto(NULL, stub);
}

static void emit_helper_paths(const GateCall *gate, vaddr pc)
{
    uint8_t *goes_on;

    emit_helper_call(gate);
    goes_on = asm_skip_far(OP_JCC | (SHORT_JE & 15));
    emit_move_vectors(OP_VMOVDQU, 0, MIN(gate->vector_count, RESULT_VECTORS));
    emit_return(pc, 0);

    asm_land_far(goes_on);
    if (gate->callback_stub) {
        emit_callback(gate->callback_stub);
    } else {
        emit_move_vectors(OP_VMOVDQU, 0, gate->vector_count);
    }
}

void emit_gate(const GateCall *gate, vaddr pc)
{
    uint8_t *unbound = gate->slot ? emit_skip_unless_bound(gate, pc) : NULL;

    block_is_portable = false;
    emit_save_state(gate);
    if (gate->leaf) {
        emit_leaf_call(gate);
        emit_return(pc, 0);
    } else {
        emit_helper_paths(gate, pc);
    }
    if (unbound) {
        asm_land_far(unbound);
    }
}
