/*
 * Branches, calls and returns, and the ways out of a region
 *
 * A call is the host's. Its callee notes both return addresses in the ring, in
 * a slot that the guest's stack pointer selects.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "tcg/x86_64/conventions.h"

/* Has no effect in 64-bit code, and unlike a NOP keeps CMP and Jcc fused. */
#define PADDING_PREFIX 0x26

#define HOST_RETURN(slot) indexed(RBP, slot, 0, LINKS_OFFSET(return_ring))
#define GUEST_RETURN(slot) displaced(HOST_RETURN(slot), 8)

static void emit_jump_through(Operand pointer)
{
    asm_op(OP_GROUP5, GROUP5_JMP, pointer);
}

static void emit_leave_state(bool flags_are_needed)
{
    emit_conform((State) { .flags_are_in_env = flags_are_needed });
    emitter.state.host_flags = FLAGS_ABSENT;
}

/* The argument is where ThreadLinks has the stub to leave by. */
static void emit_leave_for_dispatcher(const Detour *detour)
{
    emit_leave_state(true);
    asm_constant(RAX, detour->insn->pc);
    emit_jump_through(at(RBP, detour->argument));
}

/* Sets the flags for CC_L if the thread is wanted in the dispatcher. */
static void emit_test_wanted(void)
{
    emit_with_constant(ARITH_CMP, false, at(RBP, NEG_OFFSET(icount_decr)), 0);
}

void emit_poll(void)
{
    if (emitter.insn->detail.needs_flags) {
        emit_save_flags();
    }
    emitter.state.host_flags = FLAGS_ABSENT;
    emit_test_wanted();
    add_detour(CC_L, emit_leave_for_dispatcher, LINKS_OFFSET(lookup_stub));
}

/* Every cycle of regions has such an exit, unless it has a return. */
static bool may_lead_back(const Insn *insn, vaddr entry)
{
    switch (insn->flow) {
    case FLOW_NEXT:
    case FLOW_RETURN:
        return false;
    case FLOW_INDIRECT_CALL:
    case FLOW_INDIRECT_JUMP:
        return true;
    default:
        return !insn->taken && insn->target <= entry;
    }
}

void emit_poll_at_entry(void)
{
    const Region *region = emitter.region;

    for (int i = 0; i < region->count; i++) {
        if (may_lead_back(region->insns[i], region->tb->pc)) {
            emit_poll();
            return;
        }
    }
}

/* Best is just before the loop's comparison, where the flags are dead. */
static Insn *place_to_poll(const Region *region, int branch)
{
    for (int i = branch; i > 0; i--) {
        Insn *insn = region->insns[i], *before = region->insns[i - 1];

        if (!insn->detail.needs_flags || insn->predecessors != 1 ||
            before->next != insn || before->flow != FLOW_NEXT) {
            break;
        }
        if (!before->detail.needs_flags) {
            return before;
        }
    }
    return region->insns[branch];
}

void choose_polls(const Region *region)
{
    for (int i = 0; i < region->count; i++) {
        const Insn *head = region->insns[i]->taken;

        if (head && head->heads_loop && head->pc <= region->insns[i]->pc) {
            place_to_poll(region, i)->detail.polls = true;
        }
    }
}

void emit_replay_if(int cc)
{
    add_detour(cc, emit_leave_for_dispatcher,
               LINKS_OFFSET(host_stubs[STUB_REPLAY]));
}

static void emit_request_link(const Detour *detour)
{
    const uint8_t *site = detour->branch - 4 - SITE_WORD_OFFSET;
    BlockExit record = { site - tcg_ctx->code_buf, detour->argument };
    bool is_call = *site == OP_CALL;

    g_array_append_val(block_exits, record);
    asm_constant(is_call ? RDX : RAX, detour->argument);
    asm_code_address(RCX, site);
    emit_jump_through(is_call ? LINKS(host_stubs[STUB_LINK_CALL])
                              : LINKS(link_stub));
}

static void emit_site(Opcode op, vaddr target)
{
    for (int i = padding_for_site(asm_here() + !!(op & OP_MAP)); i; i--) {
        asm_imm(PADDING_PREFIX, 1);
    }
    add_detour_from(asm_skip_far(op), emit_request_link, target);
}

static bool exit_must_save_flags(vaddr target)
{
    return emitter.state.host_flags && !emitter.state.flags_are_in_env &&
           flags_are_needed_at(emitter.region, target);
}

static void emit_exit(vaddr target)
{
    emit_leave_state(exit_must_save_flags(target));
    emit_site(OP_JMP, target);
}

static void emit_exit_detour(const Detour *detour)
{
    emit_exit(detour->argument);
}

void emit_goto(int cc, Insn *to, vaddr target)
{
    if (to) {
        emit_branch_within(cc, to);
    } else if (cc == CC_ALWAYS) {
        emit_exit(target);
    } else if (emitter.state.dirty || exit_must_save_flags(target)) {
        add_detour(cc, emit_exit_detour, target);
    } else {
        emit_site(OP_JCC | cc, target);
    }
}

static void emit_take_branch(int cc)
{
    emit_goto(cc, emitter.insn->taken, emitter.insn->target);
}

static void emit_conditional_branch(void)
{
    emit_prepare_branch(emitter.insn->taken);
    emit_take_branch(emit_condition(bits(0, 4)));
}

static void emit_branch_on_zero(void)
{
    Operand value = x(reg_or_zero(0));

    emit_prepare_branch(emitter.insn->taken);
    clobber_flags();
    if (value.is_register) {
        asm_op(OP_TEST | wide(bit(31)), value.base, value);
    } else {
        emit_with_constant(ARITH_CMP, bit(31), value, 0);
    }
    emit_take_branch(bit(24) ? CC_NE : CC_E);
}

static void emit_branch_on_bit(void)
{
    int n = bit(31) << 5 | bits(19, 5);
    Operand value = x(reg_or_zero(0));

    emit_prepare_branch(emitter.insn->taken);
    clobber_flags();
    if (n >= 32) {
        asm_op_imm(OP_BT_IMM8 | OP_W, BIT_TEST, value, n, 1);
        emit_take_branch(bit(24) ? CC_B : CC_AE);
    } else {
        asm_op_imm(OP_GROUP3, 0, value, BIT(n), 4);
        emit_take_branch(bit(24) ? CC_NE : CC_E);
    }
}

/* All such branches of a region share their detour's code. */
static void emit_lookup_detour(const Detour *detour)
{
    bool is_return = detour->argument;
    uint8_t **code = is_return ? &emitter.to_mispredict : &emitter.to_lookup;

    if (*code) {
        stl_le_p(detour->branch - 4, *code - detour->branch);
        return;
    }
    *code = asm_here();
    if (is_return) {
        /* This keeps the host's later returns in step. */
        asm_op(OP_GROUP5, GROUP5_PUSH, LINKS(lookup_stub));
        asm_bare(OP_RET);
    } else {
        emit_jump_through(LINKS(lookup_stub));
    }
}

/*
 * Compares @target with its slot, and returns where that has the code to go to.
 * It changes RCX and @scratch.
 */
static Operand emit_probe(Reg target, Reg scratch, bool is_call)
{
    Operand slot = indexed(scratch, RCX, 2, LOOKUP_SLOTS * sizeof(void *));

    QEMU_BUILD_BUG_ON(sizeof(FlatSlot) != 16);
    emit_move(false, RCX, in_reg(target));
    emit_with_constant(ARITH_AND, false, in_reg(RCX), (LOOKUP_SLOTS - 1) * 4);
    asm_load(scratch, LINKS(table));
    if (emitter.is_parallel) {
        asm_load(RCX, indexed(scratch, RCX, 1, 0));
        asm_op(OP_CMP | OP_W, target, at(RCX, offsetof(LinkTarget, pc)));
        return at(RCX, is_call ? offsetof(LinkTarget, call_entry)
                               : offsetof(LinkTarget, jump_entry));
    }
    asm_op(OP_CMP | OP_W, target, displaced(slot, offsetof(FlatSlot, pc)));
    slot = displaced(slot, offsetof(FlatSlot, jump_entry));
    if (!is_call) {
        return slot;
    }
    asm_load(RCX, slot);
    asm_op(OP_LEA | OP_W, RCX, at(RCX, -BLOCK_JUMP_ENTRY));
    return in_reg(RCX);
}

static void emit_indirect_jump(void)
{
    Operand entry;

    emit_leave_state(true);
    emit_move(true, RAX, x(reg_or_zero(5)));
    entry = emit_probe(RAX, RDX, false);
    add_detour(CC_NE, emit_lookup_detour, false);
    emit_jump_through(entry);
}

static void emit_find_slot(Reg slot)
{
    emit_move(false, slot, x(SP));
    emit_with_constant(ARITH_AND, false, in_reg(slot), RETURN_RING_MASK & ~15);
}

/* The guest's return address is in RAX. */
void emit_note_call(Reg scratch)
{
    asm_store(ENV(xregs[LR]), RAX);
    emit_find_slot(scratch);
    asm_op(OP_POP_MEMORY, 0, HOST_RETURN(scratch));
    asm_store(GUEST_RETURN(scratch), RAX);
}

void region_emit_entries(vaddr pc, bool is_region)
{
    const uint8_t *start = asm_here();

    emit_note_call(RCX);
    g_assert(asm_here() == start + BLOCK_JUMP_ENTRY);
}

static void after_call(void)
{
    emitter.state = (State) { .flags_are_in_env = true };
    take_rdx();
}

/* The target is in RDX. */
static void emit_call_by_lookup(void)
{
    emit_move(true, RCX, emit_probe(RDX, RAX, true));
    asm_op(OP_CMOV | CC_NE | OP_W, RCX, LINKS(host_stubs[STUB_MISSED_CALL]));
    asm_constant(RAX, insn_end(emitter.insn));
    asm_op(OP_GROUP5, GROUP5_CALL, in_reg(RCX));
    after_call();
}

static void emit_indirect_call(void)
{
    emit_leave_state(true);
    emit_move(true, RDX, x(reg_or_zero(5)));
    emit_call_by_lookup();
}

static void emit_call(void)
{
    const Insn *insn = emitter.insn;

    emit_leave_state(insn->detail.leaves_needed_flags);
    /* A site in stored code could never be linked to a gate. */
    if (guest_gate_is_at(insn->target)) {
        asm_constant(RDX, insn->target);
        emit_call_by_lookup();
        return;
    }
    asm_constant(RAX, insn_end(insn));
    emit_site(OP_CALL, insn->target);
    after_call();
}

static void emit_compare_with_ring(void)
{
    emit_find_slot(RCX);
    asm_op(OP_CMP | OP_W, RAX, GUEST_RETURN(RCX));
}

static void emit_return_through(Operand address)
{
    asm_op(OP_GROUP5, GROUP5_PUSH, address);
    asm_bare(OP_RET);
}

/* The poll also keeps a thread from returning to code that was invalidated. */
static void emit_return(void)
{
    emit_leave_state(true);
    emit_move(true, RAX, x(reg_or_zero(5)));
    emit_test_wanted();
    add_detour(CC_L, emit_lookup_detour, true);
    emit_compare_with_ring();
    add_detour(CC_NE, emit_lookup_detour, true);
    emit_return_through(HOST_RETURN(RCX));
}

void region_emit_return(void)
{
    uint8_t *wanted, *missed;

    emit_test_wanted();
    wanted = asm_skip(SHORT_JCC | CC_L);
    emit_compare_with_ring();
    missed = asm_skip(SHORT_JNE);
    emit_return_through(HOST_RETURN(RCX));
    asm_land(wanted);
    asm_land(missed);
    emit_return_through(LINKS(lookup_stub));
}

const Pattern branch_patterns[] = {
    /* A jump is emitted as the way on from its instruction. */
    { "000101 ..........................", emit_nothing, FLOW(JUMP) },
    { "100101 ..........................", emit_call, FLOW(CALL) },
    { "01010100 ................... 0 111.", emit_nothing, FLOW(JUMP) },
    { "01010100 ................... 0 cccc", emit_conditional_branch,
      FLOW(BRANCH) | READS_FLAGS },
    { "x011010n ................... ttttt", emit_branch_on_zero, FLOW(BRANCH) },
    { "b011011n bbbbb .............. ttttt", emit_branch_on_bit, FLOW(BRANCH) },
    { "1101011 0000 11111 000000 nnnnn 00000", emit_indirect_jump,
      FLOW(INDIRECT_JUMP) },
    { "1101011 0001 11111 000000 nnnnn 00000", emit_indirect_call,
      FLOW(INDIRECT_CALL) },
    { "1101011 0010 11111 000000 nnnnn 00000", emit_return, FLOW(RETURN) },
    { }
};
