/*
 * Emits a run of vector instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/vector/run.h"

enum {
    IS_DOUBLE = 1 << 22,
    FMAX = 0x4e20f400, FMAXV_SINGLES = 0x6e30f800, FMAXP_DOUBLES = 0x7e70f800,
    FCMP = 0x1e202000, IS_SIGNALLING = 0x10,
    /* Compares, or stays unordered. */
    FCCMP_IF_ORDERED = 0x1e200400 | VC << 12 | 1,
    TBL = 0x4e000000, TBL_MASK = 0xffe09c00,
};

static Run run;

static void move_to_insn(const Value *value)
{
    if (emitter.insn != value->insn) {
        emitter.insn = value->insn;
        emitter.has_place = false;
        emitter.held &= SPARES;
        emitter.replay_count = value->position + 1;
    }
}

static bool ends_by_only_writing(const Value *value, uint32_t last)
{
    switch (value->kind == BY_SSE ? value->step->desc.op : -1) {
    case SSE_APPLY_SIGN ... SSE_MUL_HIGH_UNSIGNED:
    case SSE_MUL_EVEN_SIGNED ... SSE_CARRYLESS_MUL:
        return true;
    case SSE_FMIN ... SSE_FMAX:
        return is_careful();
    default:
        return (last & TBL_MASK) == TBL;
    }
}

/*
 * An operation cannot be given an input's register for its result. But its
 * last instruction often can, and its first may only have copied that input.
 */
static bool redirect(const Value *value, tcg_insn_unit *start, Reg from, Reg to)
{
    tcg_insn_unit *last = tcg_ctx->code_ptr - 1;

    if (last == start + 1 && *start == vector_move(from, to)) {
        *start = *last;
        tcg_ctx->code_ptr = last--;
    } else if (last != start && !ends_by_only_writing(value, *last)) {
        return false;
    }
    *last = deposit32(*last, 0, 5, to);
    return true;
}

static void fetch_inputs(Value *value, TCGReg in[4])
{
    for (int i = 0; i < ARRAY_SIZE(value->in); i++) {
        in[i] = TCG_REG_V0 + (value->in[i] ? fetch(value->in[i], value->index)
                                           : NO_REGISTER);
    }
}

static bool takes_integer(const Value *value)
{
    return value->kind == BY_SSE && !value->step->in[1];
}

static void put_operation(const Value *value, Reg to, TCGReg in[4])
{
    const Step *step = value->step;

    if (value->kind == BY_MERGE) {
        put_merge(to, value->size, in[0] - TCG_REG_V0, in[1] - TCG_REG_V0);
    } else if (value->kind == BY_TCG) {
        tcg_put_vector_op(step->opcode, step->desc.vece, TCG_REG_V0 + to, in,
                          step->number);
    } else {
        if (step->desc.op == SSE_INSERT) {
            move_vector(to, in[0] - TCG_REG_V0);
        }
        tcg_put_sse(step->desc, TCG_REG_V0 + to, in, checks_itself(step->desc));
    }
}

/*
 * The low lane is the next value. A pair that faults may spoil its registers,
 * so a plain load, whose low lane goes straight home, takes two instructions.
 */
static bool is_high_lane_of_operand(const Value *value)
{
    return value->kind == FROM_MEMORY && value->step->number &&
           destination_of(&run, value + 1) == NO_REGISTER;
}

static void compute(Value *value)
{
    const InsnDetail *d = &value->insn->detail;
    tcg_insn_unit *start;
    TCGReg in[4];
    Reg wanted, to;

    move_to_insn(value);
    fetch_inputs(value, in);
    wanted = destination_of(&run, value);
    to = wanted != NO_REGISTER && !is_read_at(wanted, value->index)
         ? wanted : take_temp(value->index);
    if (is_high_lane_of_operand(value)) {
        assign(value, to);
        assign(value + 1, take_temp(value->index));
        load_both_lanes(value[1].reg, to);
    } else if (value->kind == FROM_MEMORY) {
        load_lane(to, d->vector->memory_size, value->step->number);
    } else if (takes_integer(value) && value->step->desc.op == SSE_FROM_GPR &&
               d->a.kind == MEMORY) {
        load_lane(to, d->a.size, 0);
    } else {
        if (takes_integer(value)) {
            in[1] = read_operand(&d->a, T0);
        }
        start = tcg_ctx->code_ptr;
        put_operation(value, to, in);
        if (wanted != NO_REGISTER && to != wanted &&
            redirect(value, start, to, wanted)) {
            to = wanted;
        }
    }
    assign(value, to);
}

static Label *replay_run(void)
{
    return replay_from(run.first->pc, run.length | BIT(REPLAY_COUNT_BITS));
}

static void compare_floats(MemOp vece, Reg a, Reg b, bool signals, bool chains)
{
    op((chains ? FCCMP_IF_ORDERED : FCMP) | signals * IS_SIGNALLING |
       (vece == MO_64) * IS_DOUBLE, MO_32, 0, a, b);
}

/* The greatest of any numbers is a NaN if one of them is. */
static int gather_suspects(MemOp vece, Reg *scalars)
{
    Reg greatest = NO_REGISTER;
    int count = 0;

    for (const Value *v = run.values; v < run.values + run.count; v++) {
        if (!v->needs_check || v->step->desc.vece != vece) {
            continue;
        } else if (v->step->desc.scalar) {
            scalars[count++] = v->reg;
        } else if (greatest == NO_REGISTER) {
            greatest = v->reg;
        } else {
            op(FMAX | (vece == MO_64) * IS_DOUBLE, MO_32, V_SCRATCH, greatest,
               v->reg);
            greatest = V_SCRATCH;
        }
    }
    if (greatest != NO_REGISTER) {
        op(vece == MO_64 ? FMAXP_DOUBLES : FMAXV_SINGLES, MO_32, V_SCRATCH,
           greatest, 0);
        scalars[count++] = V_SCRATCH;
    }
    return count;
}

/* Leaves NZCV unordered if any is a NaN. Returns false if there are none. */
static bool compare_suspects(void)
{
    Reg scalars[NO_REGISTER];
    bool chains = false;

    for (MemOp vece = MO_32; vece <= MO_64; vece++) {
        int count = gather_suspects(vece, scalars);

        for (int i = 0; i < count; i += 2) {
            compare_floats(vece, scalars[i], scalars[MIN(i + 1, count - 1)],
                           false, chains);
            chains = true;
        }
    }
    return chains;
}

static void check_for_nans(void)
{
    if (run.has_check && compare_suspects()) {
        put_to(JUMP_IF | VS, replay_run());
    }
}

/* The guest's own comparison finds a NaN in either operand for nothing. */
static void compare_and_check(void)
{
    SseDesc desc = run.output->results[0]->desc;
    bool doubles_as_check = false, chains = false;
    Reg operands[2];

    for (int i = 0; i < 2; i++) {
        Value *value = run.results[i];

        operands[i] = fetch(value, run.count);
        if (value->needs_check && value->step->desc.scalar &&
            value->step->desc.vece == desc.vece) {
            value->needs_check = false;
            doubles_as_check = true;
        }
    }
    if (doubles_as_check) {
        chains = compare_suspects();
    } else {
        check_for_nans();
    }
    compare_floats(desc.vece, operands[0], operands[1], desc.imm & SSE_SIGNAL,
                   chains);
    if (doubles_as_check) {
        put_to(JUMP_IF | VS, replay_run());
    }
}

/* Reading the flags waits for every earlier instruction. */
static void skip_if_results_are_finite(Label *label)
{
    Reg sums = ADDRESS;

    access_at(LOAD, MO_32, ADDRESS, ENV, ENV_OFFSET(host_fpu.trap_margin));
    for (const Value *v = run.values; v < run.values + run.count; v++) {
        if (v->shows_trap) {
            MemOp size = v->step->desc.vece;

            move_from_vector(size, T0, v->reg);
            bitfield(UBFM, size, T0, T0, bits_of(size) - 12, bits_of(size) - 2);
            op(ADD, MO_32, sums == T1 ? T0 : T1, T0, ADDRESS);
            if (sums == T1) {
                op(ORR, MO_32, T1, T1, T0);
            }
            sums = T1;
        }
    }
    put_to(TBZ | 11 << 19 | sums, label);
}

static void check_for_traps(void)
{
    Label *no_trap;

    if (!checks_traps(&run)) {
        return;
    }
    no_trap = new_label();
    if (!run.may_hide_trap) {
        skip_if_results_are_finite(no_trap);
    }
    put(MRS_FPSR | T0);
    access_at(LOAD, MO_32, ADDRESS, ENV, ENV_OFFSET(host_fpu.trapping));
    op(AND, MO_32, T0, T0, ADDRESS);
    put_to(CBZ | IF_NOT_ZERO | T0, replay_run());
    place_label(no_trap);
}

static void compute_integer(Value *value, Reg to)
{
    TCGReg in[4];

    fetch_inputs(value, in);
    tcg_put_sse(value->step->desc, to, in, true);
}

static void write_integer(const InsnDetail *d)
{
    SseDesc desc = run.results[0]->step->desc;
    Reg to = d->dst.kind == MEMORY ? T0 : checks_traps(&run) ? T1 : d->dst.reg;
    int bits = desc.op == SSE_EXTRACT ? bits_of(desc.vece) :
               desc.op == SSE_SIGN_MASK ? 32 : width_of(d->dst.size);

    define(to, bits);
    compute_integer(run.results[0], to);
    if (run.results[1]) {
        compute_integer(run.results[1], T1);
        op_shifted(ORR, MO_32, to, to, T1, LSL, 16 >> desc.vece);
    }
    check_for_traps();
    if (to != d->dst.reg) {
        write_operand(&d->dst, to);
    }
}

/* PTEST sets ZF if its first result is zero, and CF if its second is. */
static void write_test_flags(void)
{
    Reg flags = spare(FLAGS_B);

    compute_integer(run.results[1], T1);
    op(SUBS, MO_64, ZR, T1, ZR);
    cset(flags, EQ);
    compute_integer(run.results[0], T1);
    op(SUBS, MO_64, ZR, T1, ZR);
    cset(T1, EQ);
    op_shifted(ORR, MO_32, flags, flags, T1, LSL, ctz32(CC_Z));
    set_flags((Flags) { .op = CC_OP_EFLAGS, .b = flags }, GIVES(IF_ZERO, EQ));
}

static void write_output(void)
{
    Value **results = run.results;

    switch (run.output->output) {
    case TO_HOME:
        check_for_nans();
        check_for_traps();
        commit(&run);
        break;
    case TO_FLOAT_FLAGS:
        compare_and_check();
        check_for_traps();
        commit(&run);
        set_flags((Flags) { .combine = COMBINE_FCMP, .a = NZCV }, 0);
        break;
    case TO_MEMORY:
        fetch(results[0], run.count);
        store_lanes(run.output->memory_size, results[0]->reg,
                    fetch(results[1] ?: results[0], run.count));
        break;
    case TO_INTEGER:
        write_integer(&run.last->detail);
        break;
    case TO_TEST_FLAGS:
        write_test_flags();
        break;
    }
}

static bool changes_nzcv(void)
{
    return run.has_check || run.has_own_check || run.last->detail.sets_flags;
}

const Insn *emit_vector_run(const Insn *first)
{
    build_run(&run, first);
    begin_registers(&run);
    emitter.needed = first->detail.before.observed;
    if (changes_nzcv()) {
        clobber_nzcv();
    }
    for (Value *v = run.values; v < run.values + run.count; v++) {
        if (v->is_live && v->kind >= FROM_MEMORY && !is_deferred(&run, v) &&
            !gives_integer(v) && v->reg == NO_REGISTER) {
            compute(v);
        }
        if (check_space()) {
            return run.last;
        }
    }
    write_output();
    for (const Insn *insn = first; insn != run.last; insn = insn->next) {
        if (!insn->detail.vector && !check_space()) {
            emit_insn(insn);
        }
    }
    return run.last;
}
