/*
 * Branches, calls and returns, and the ways into a block
 *
 * An indirect branch does not check where it goes. It leaves its target in
 * SCRATCH and RCX in the frame, and whatever it reaches does the comparison.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/x86_64/emitter.h"

/* Has no effect in 64-bit code, and unlike a NOP keeps CMP and Jcc fused. */
#define PADDING_PREFIX 0x26
/* Code grows, but a branch over this many guest bytes usually stays short. */
#define SHORT_GUEST_DISTANCE 32

/* A slot of the ring is chosen by replacing the low 16 bits of its address. */
QEMU_BUILD_BUG_ON(RETURN_STACK_SIZE != 1 << 16);
QEMU_BUILD_BUG_ON(RETURN_STACK_ALIGN != RETURN_STACK_SIZE);

static void emit_goto_stub(int stub)
{
    asm_op(OP_GROUP5, GROUP5_JMP, FRAME(stubs[stub]));
}

static void emit_touch_ring(Reg reg, vaddr pc, uint64_t state)
{
    asm_load(reg, FRAME(ring));
    begin_row(pc, state);
    asm_op(OP_LOAD, reg, at(reg, 0));
}

void emit_poll(vaddr pc)
{
    emit_touch_ring(SCRATCH, pc, 0);
    forget_scratch();
}

/* For the return address at GUEST_SP + @offset. */
static void emit_find_slot(Reg reg, int offset)
{
    asm_load(reg, FRAME(ring));
    asm_op(OP_LEA | OP_66, reg, indexed(NO_REG, GUEST_SP, 3, offset * 8));
}

static void emit_fill_slot(Reg slot)
{
    asm_op(OP_POP_MEMORY, 0, at(slot, 0));
}

/* Returns the branch that is taken if SCRATCH holds @pc. */
static uint8_t *emit_check_target(vaddr pc)
{
    uint8_t *matches;

    asm_in_opcode(OP_MOV_IMM | OP_W, R_ECX);
    asm_imm(-pc, 8);
    asm_op(OP_LEA | OP_W, R_ECX, indexed(R_ECX, SCRATCH, 0, 0));
    matches = asm_skip(SHORT_JRCXZ);
    emit_goto_stub(STUB_LOOKUP);
    return matches;
}

static void emit_accept_target(uint8_t *matches)
{
    asm_land(matches);
    asm_load(R_ECX, FRAME(rcx));
}

void region_emit_entries(vaddr pc, bool is_region)
{
    const uint8_t *start = asm_here();
    uint8_t *matches = emit_check_target(pc), *from_tcg;

    asm_in_opcode(OP_POP, R_ECX);
    g_assert(asm_here() == start + BLOCK_JUMP_ENTRY);
    if (is_region) {
        asm_op(OP_GROUP5, GROUP5_CALL,
               at(TCG_AREG0, LINKS_OFFSET(host_stubs[STUB_TO_REGION])));
    }
    from_tcg = asm_skip(SHORT_JMP);
    asm_nops(start + REGION_CALL_ENTRY - 8 - asm_here());
    emit_accept_target(matches);

    /* The start of a 7-byte NOP, which hides the next instruction. */
    asm_imm(0x801f0f, 4);
    g_assert(asm_here() == start + REGION_CALL_ENTRY);
    emit_fill_slot(SCRATCH);
    g_assert(asm_here() == start + REGION_JUMP_ENTRY);
    if (!is_region) {
        asm_op(OP_GROUP5, GROUP5_CALL, FRAME(stubs[STUB_TO_TCG]));
    }
    asm_land(from_tcg);
}

static void add_pending(Pending pending)
{
    pending.end = asm_here();
    pending.from = emitter.insn;
    emitter.pending[emitter.pending_count++] = pending;
}

/* A displacement may come to end in any byte. */
static bool may_follow_site_prefix(void)
{
    return asm_here()[-1] == TCG_SITE_PREFIX ||
           (emitter.pending_count &&
            emitter.pending[emitter.pending_count - 1].end == asm_here());
}

static void emit_site(Opcode op, vaddr target)
{
    bool is_jcc = op & OP_MAP;
    int padding = !is_jcc && may_follow_site_prefix();

    padding += padding_for_site(asm_here() + is_jcc + padding);
    while (padding--) {
        asm_imm(PADDING_PREFIX, 1);
    }
    asm_skip_far(op);
    add_pending((Pending) { .target = target, .is_call = op == OP_CALL });
}

static bool may_be_short(const Insn *from, const Insn *to)
{
    if (to->pc <= from->pc) {
        return tcg_current_code_size(tcg_ctx) + 2 - to->detail.offset <=
               -INT8_MIN;
    }
    if (to->pc - from->pc > SHORT_GUEST_DISTANCE) {
        return false;
    }
    for (const Insn *insn = from->next; insn && insn->pc < to->pc;
         insn = insn->next) {
        if (insn->flow > FLOW_BRANCH && insn->flow != FLOW_JUMP) {
            return false;
        }
    }
    return !from->detail.needs_long_branch;
}

static void emit_branch_within(Opcode op, const Insn *to)
{
    uint8_t short_op = op == OP_JMP ? SHORT_JMP : SHORT_JCC | (op & 15);
    bool is_short = may_be_short(emitter.insn, to);

    if (is_short) {
        asm_skip(short_op);
    } else {
        asm_skip_far(op);
    }
    add_pending((Pending) { .to = to, .is_short = is_short });
}

static void emit_branch(Opcode op, const Insn *to, vaddr target)
{
    if (to) {
        emit_branch_within(op, to);
    } else {
        emit_site(op, target);
    }
}

void emit_goto(const Insn *to, vaddr target)
{
    emit_branch(OP_JMP, to, target);
}

static void emit_direct_branch(const Insn *insn, const Insn *following)
{
    Opcode op = insn->detail.encoding.op;
    uint8_t *taken, *not_taken;

    settle_sp();
    /* Every cycle of regions has such an exit. */
    if (!insn->taken && insn->target <= emitter.region->tb->pc) {
        emit_poll(insn->pc);
    }
    if (insn->flow == FLOW_JUMP) {
        if (!insn->taken || insn->taken != following) {
            emit_goto(insn->taken, insn->target);
        }
    } else if ((op & 0xf0) != 0xe0) {
        emit_branch(OP_JCC | (op & 15), insn->taken, insn->target);
    } else {
        /* JRCXZ and LOOP have no long form. */
        asm_bare(op & (OP_67 | 0xff));
        asm_imm(0, 1);
        taken = asm_here();
        not_taken = asm_skip(SHORT_JMP);
        asm_land(taken);
        emit_goto(insn->taken, insn->target);
        asm_land(not_taken);
    }
}

/* Goes to the block that the table has for SCRATCH, or to another. */
static void emit_lookup(void)
{
    QEMU_BUILD_BUG_ON(LOOKUP_BITS != 14);

    asm_store(FRAME(target), SCRATCH);
    asm_op_imm(OP_RORX, R_ECX, in_reg(SCRATCH), LOOKUP_BITS, 1);
    asm_op(OP_LEA, R_ECX, indexed(R_ECX, SCRATCH, 0, 0));
    asm_op(OP_LEA, SCRATCH, indexed(NO_REG, R_ECX, 2, 0));
    asm_op(OP_MOVZX_WORD, R_ECX, in_reg(SCRATCH));
    asm_load(SCRATCH, FRAME(table));
    asm_load(R_ECX, indexed(SCRATCH, R_ECX, 1, 0));
    asm_load(SCRATCH, FRAME(target));
    asm_op(OP_GROUP5, GROUP5_JMP, at(R_ECX, offsetof(LinkTarget, call_entry)));
}

static void emit_read_target(const Insn *insn)
{
    emit_read_to_scratch(&insn->detail.encoding, OP_LOAD | OP_W);
    asm_store(FRAME(rcx), R_ECX);
}

static void emit_indirect_jump(const Insn *insn)
{
    emit_read_target(insn);
    settle_sp();
    emit_touch_ring(R_ECX, insn->pc, ROW_AT_TARGET);
    emit_lookup();
}

static void emit_push_return_address(const Insn *insn, Reg temporary,
                                     uint64_t state)
{
    Operand top = at(GUEST_SP, emitter.sp_lag - 8);
    vaddr address = insn_end(insn);

    begin_row(insn->pc, state);
    if (address == (int32_t)address) {
        asm_op_imm(OP_STORE_IMM32 | OP_W, 0, top, address, 4);
    } else {
        asm_constant(temporary, address);
        asm_store(top, temporary);
    }
    emitter.sp_lag -= 8;
    settle_sp();
}

/* The callee moves the host's return address to the ring, which also polls. */
static void emit_direct_call(const Insn *insn)
{
    emit_push_return_address(insn, SCRATCH, 0);
    emit_find_slot(SCRATCH, 0);
    emit_site(OP_CALL, insn->target);
    emit_accept_target(emit_check_target(insn_end(insn)));
}

static void emit_call_by_lookup(const Insn *insn)
{
    uint8_t *call, *matches;

    emit_push_return_address(insn, R_ECX, R_ROW_RCX_IS_IN_FRAME_MASK);
    emit_find_slot(R_ECX, 0);
    call = asm_skip_far(OP_CALL);
    matches = emit_check_target(insn_end(insn));

    asm_land_far(call);
    begin_row(insn->pc, ROW_AT_TARGET);
    emit_fill_slot(R_ECX);
    emit_lookup();
    emit_accept_target(matches);
}

void emit_return_through_ring(int popped)
{
    emit_find_slot(R_ECX, -popped);
    asm_op(OP_GROUP5, GROUP5_PUSH, at(R_ECX, 0));
    asm_bare(OP_RET);
}

void emit_return(vaddr pc, int arguments_size)
{
    int popped = 8 + arguments_size;

    begin_row(pc, 0);
    asm_load(SCRATCH, at(GUEST_SP, emitter.sp_lag));
    asm_store(FRAME(rcx), R_ECX);
    emitter.sp_lag += popped;
    settle_sp();
    begin_row(pc, ROW_AT_TARGET);
    emit_return_through_ring(popped);
}

void emit_control_flow(const Insn *insn, const Insn *following)
{
    switch (insn->flow) {
    case FLOW_CALL:
        /* A site in stored code could never be linked to a gate. */
        if (guest_gate_is_at(insn->target)) {
            asm_constant(SCRATCH, insn->target);
            asm_store(FRAME(rcx), R_ECX);
            emit_call_by_lookup(insn);
        } else {
            emit_direct_call(insn);
        }
        break;
    case FLOW_INDIRECT_CALL:
        emit_read_target(insn);
        emit_call_by_lookup(insn);
        break;
    case FLOW_INDIRECT_JUMP:
        emit_indirect_jump(insn);
        break;
    case FLOW_RETURN:
        emit_return(insn->pc, insn->detail.encoding.immediate);
        break;
    default:
        emit_direct_branch(insn, following);
        break;
    }
}

static void emit_request_link(const Pending *exit)
{
    const uint8_t *site = exit->end - 4 - SITE_WORD_OFFSET;
    BlockExit record = { site - tcg_ctx->code_buf, exit->target };

    g_array_append_val(block_exits, record);
    asm_land_far(exit->end);
    if (exit->is_call) {
        begin_row(exit->target, 0);
        emit_fill_slot(SCRATCH);
    }
    asm_constant(SCRATCH, exit->target);
    asm_store(FRAME(target), SCRATCH);
    asm_code_address(SCRATCH, site);
    emit_goto_stub(STUB_LINK);
}

void emit_link_requests(void)
{
    for (int i = 0; i < emitter.pending_count && !buffer_is_full(); i++) {
        if (!emitter.pending[i].to) {
            emit_request_link(&emitter.pending[i]);
        }
    }
}

bool join_branches(void)
{
    bool all_fit = true;

    for (int i = 0; i < emitter.pending_count; i++) {
        const Pending *branch = &emitter.pending[i];
        ptrdiff_t distance;

        if (!branch->to) {
            continue;
        }
        distance = tcg_ctx->code_buf + branch->to->detail.offset - branch->end;
        if (!branch->is_short) {
            stl_le_p(branch->end - 4, distance);
        } else if (distance == (int8_t)distance) {
            branch->end[-1] = distance;
        } else {
            branch->from->detail.needs_long_branch = true;
            all_fit = false;
        }
    }
    return all_fit;
}

void region_emit_return(void)
{
    /* TCG's blocks have calls and returns of their own. */
    g_assert_not_reached();
}
