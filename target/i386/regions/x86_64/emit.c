/*
 * Emits a region, an instruction at a time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/fpu/traps.h"
#include "target/i386/regions/x86_64/emitter.h"

/* Keeps most displacements from the stack pointer to a byte. */
#define MAX_SP_LAG 64
#define LOOP_ALIGN 16

Emitter emitter;

void begin_row(vaddr pc, uint64_t state)
{
    region_begin_row(pc, FIELD_SDP64(state, ROW, SP_LAG, emitter.sp_lag));
}

static void forget_all(void)
{
    forget_scratch();
    emitter.claimed = 0;
}

static void emit_claim(Unit unit)
{
    uint8_t *is_claimed;

    settle_sp();
    asm_load(SCRATCH, in_reg(R_ECX));
    asm_op(OP_MOVZX_BYTE, R_ECX, unit == UNIT_X87 ? FRAME(x87_is_in_env)
                                                  : FRAME(mxcsr_is_in_env));
    is_claimed = asm_skip(SHORT_JRCXZ);
    asm_op(OP_GROUP5, GROUP5_CALL, FRAME(stubs[STUB_CLAIM]));
    asm_land(is_claimed);
    asm_load(R_ECX, in_reg(SCRATCH));
    forget_scratch();
    emitter.claimed |= unit;
}

/* A move between the stack and the register or the constant that @e has. */
static Encoding stack_access(const Encoding *e, Opcode op, int offset)
{
    Field field = e->form == FORM_MODRM ? FIELD_RM : FIELD_REG;

    return (Encoding) {
        .op = op | OP_W,
        .form = FORM_MODRM,
        .fields[FIELD_REG] = e->fields[field],
        .access[FIELD_REG] =
            e->access[field] & (op == OP_LOAD ? WRITES : READS),
        .immediate = e->immediate,
        .immediate_size = op == OP_STORE_IMM32 ? 4 : 0,
        .has_memory = true,
        .memory = at(R_ESP, offset),
        .may_fault = true,
    };
}

static void emit_push(const Encoding *e)
{
    Encoding store = stack_access(e, e->form == FORM_BARE ? OP_STORE_IMM32
                                                          : OP_STORE, -8);

    if (e->has_memory) {
        emit_read_to_scratch(e, OP_LOAD | OP_W);
        emit_write_from_scratch(&store, OP_STORE | OP_W);
    } else {
        emit_copy(&store);
    }
    emitter.sp_lag -= 8;
}

static void emit_pop(const Encoding *e)
{
    Encoding load = stack_access(e, OP_LOAD, 0);

    if (e->has_memory) {
        emit_read_to_scratch(&load, OP_LOAD | OP_W);
        emit_write_from_scratch(e, OP_STORE | OP_W);
    } else {
        emit_copy(&load);
    }
    emitter.sp_lag += 8;
}

static void emit_leave(const Insn *insn)
{
    begin_row(insn->pc, 0);
    asm_load(SCRATCH, at(R_EBP, 0));
    asm_load(GUEST_SP, in_reg(R_EBP));
    asm_load(R_EBP, in_reg(SCRATCH));
    forget_scratch();
    emitter.sp_lag = 8;
}

/* The C library reads the rounding mode often, so that needs no claim. */
static void emit_fnstcw(const Encoding *e)
{
    asm_load(SCRATCH, FRAME(env));
    asm_op(OP_MOVZX_WORD, SCRATCH, ENV(SCRATCH, fpuc));
    emit_write_from_scratch(e, OP_STORE | OP_66);
}

static void emit_fldcw(const Encoding *e)
{
    emit_copy(e);
    asm_load(SCRATCH, FRAME(env));
    asm_op(OP_X87_CONTROL, X87_FNSTCW, ENV(SCRATCH, fpuc));
    forget_scratch();
}

/* To unmask an exception is to enter another mode, which only TCG can do. */
static void emit_replay_if_unmasking(const Insn *insn)
{
    uint8_t *all_masked;

    emit_read_to_scratch(&insn->detail.encoding, OP_LOAD);
    asm_store(FRAME(rcx), R_ECX);
    asm_op(OP_GROUP3, GROUP3_NOT, in_reg(SCRATCH));
    asm_op_imm(OP_RORX, R_ECX, in_reg(SCRATCH), ctz32(MXCSR_MASKS), 1);
    asm_op(OP_LEA, R_ECX, indexed(NO_REG, R_ECX, 8 - ctpop32(MXCSR_MASKS), 0));
    asm_op(OP_MOVZX_BYTE, R_ECX, in_reg(R_ECX));
    all_masked = asm_skip(SHORT_JRCXZ);
    begin_row(insn->pc, R_ROW_RCX_IS_IN_FRAME_MASK | R_ROW_WANTS_REPLAY_MASK);
    asm_bare(OP_HLT);
    asm_land(all_masked);
    asm_load(R_ECX, FRAME(rcx));
}

static void emit_operation(const Insn *insn)
{
    const Encoding *e = &insn->detail.encoding;

    switch (insn->detail.kind) {
    case KIND_NOP:
        break;
    case KIND_PUSH:
        emit_push(e);
        break;
    case KIND_POP:
        emit_pop(e);
        break;
    case KIND_LEAVE:
        emit_leave(insn);
        break;
    case KIND_X87:
        emit_copy(e);
        if (!insn->next || insn->next->detail.kind != KIND_X87) {
            asm_op_imm(OP_STORE_IMM32, 0, FRAME(x87_pc), insn->pc, 4);
        }
        break;
    case KIND_FLDCW:
        emit_fldcw(e);
        break;
    case KIND_FNSTCW:
        emit_fnstcw(e);
        break;
    case KIND_LDMXCSR:
        if (!(emitter.region->tb->flags & HF_SSE_TRAPS_MASK)) {
            emit_replay_if_unmasking(insn);
        }
        emit_copy(e);
        break;
    default:
        emit_copy(e);
        break;
    }
}

static void emit_label(Insn *insn)
{
    if (insn->heads_loop) {
        asm_nops(-(uintptr_t)asm_here() % LOOP_ALIGN);
    }
    insn->detail.offset = tcg_current_code_size(tcg_ctx);
    if (insn->heads_loop) {
        emit_poll(insn->pc);
    }
}

static void emit_insn(Insn *insn, const Insn *following)
{
    bool goes_on = insn->flow < FLOW_JUMP;

    emitter.insn = insn;
    emit_label(insn);
    for (Unit unit = UNIT_X87; unit <= UNIT_MXCSR; unit++) {
        if (insn->detail.units & ~emitter.claimed & unit) {
            emit_claim(unit);
        }
    }
    if (insn->flow == FLOW_NEXT) {
        emit_operation(insn);
    } else {
        emit_control_flow(insn, following);
    }

    if (goes_on && (!insn->next || insn->next != following)) {
        settle_sp();
        emit_goto(insn->next, insn_end(insn));
        forget_all();
    } else if (!goes_on || insn_is_call(insn) || following->predecessors > 1) {
        settle_sp();
        forget_all();
    } else if (ABS(emitter.sp_lag) >= MAX_SP_LAG) {
        settle_sp();
    }
}

static bool emit_pass(const Region *region, Pending *pending)
{
    emitter = (Emitter) { .region = region, .pending = pending };
    region_forget_rows();
    tcg_ctx->code_ptr = tcg_ctx->code_buf;
    begin_row(region->tb->pc, 0);
    region_emit_entries(region->tb->pc, true);
    if (region->gate.helper) {
        emit_gate(&region->gate, region->tb->pc);
    }
    for (int i = 0; i < region->count && !buffer_is_full(); i++) {
        emit_insn(region->insns[i],
                  i + 1 < region->count ? region->insns[i + 1] : NULL);
    }
    return !buffer_is_full();
}

int region_emit(Region *region)
{
    Pending *pending = tcg_malloc((2 * region->count + 1) * sizeof(Pending));

    do {
        if (!emit_pass(region, pending)) {
            return -1;
        }
    } while (!join_branches());
    emit_link_requests();
    if (buffer_is_full()) {
        return -1;
    }
    return tcg_current_code_size(tcg_ctx) > UINT16_MAX ? -2 : 0;
}
