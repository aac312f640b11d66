/*
 * Describes an SSE or AVX instruction for the code generator
 *
 * The rules of target/i386/sse/ emit TCG's operations, as they do for any
 * block. This notes those as steps, and takes them back.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/i386/regions/aarch64/describe/vector-steps.h"

typedef struct Capture {
    VectorInsn *insn;
    Step **end;
    int count;
    struct {
        const TCGTemp *temp;
        Step *step;
    } bindings[64];
} Capture;

static Step *add_step(Capture *capture, Step model)
{
    Step *step = memcpy(tcg_malloc(sizeof(model)), &model, sizeof(model));

    *capture->end = step;
    capture->end = &step->next;
    return step;
}

static void bind_temp(Capture *capture, const TCGTemp *temp, Step *step)
{
    assert(capture->count < ARRAY_SIZE(capture->bindings));
    capture->bindings[capture->count].temp = temp;
    capture->bindings[capture->count++].step = step;
}

/* Returns NULL for an integer. */
static Step *step_in(Capture *capture, const TCGTemp *temp)
{
    if (temp->base_type != TCG_TYPE_V128) {
        return NULL;
    }
    if (temp->kind == TEMP_CONST) {
        return add_step(capture, (Step) { FROM_CONSTANT, .number = temp->val });
    }
    for (int i = capture->count - 1; i >= 0; i--) {
        if (capture->bindings[i].temp == temp) {
            return capture->bindings[i].step;
        }
    }
    g_assert_not_reached();
}

static Step *capture_load(Capture *capture, intptr_t offset)
{
    size_t at = offset - ZMM_OFFSET(0);
    int home = at / sizeof(ZMMReg) + (at % sizeof(ZMMReg) ? HIGH_LANE : 0);

    if (at >= CPU_NB_REGS * sizeof(ZMMReg)) {
        return add_step(capture, (Step) { FROM_ENV, .number = offset });
    }
    for (Step *step = capture->insn->steps; step; step = step->next) {
        if (step->kind == FROM_HOME && step->number == home) {
            return step;
        }
    }
    capture->insn->reads |= BIT(home);
    return add_step(capture, (Step) { FROM_HOME, .number = home });
}

static Step *capture_sse(Capture *capture, const TCGOp *op)
{
    Step model = { BY_SSE, .desc.word = op->args[5] };
    Step **results = capture->insn->results, *step;

    for (int i = 0; i < ARRAY_SIZE(model.in); i++) {
        /* Unused inputs repeat the first. */
        if (i < 2 || op->args[i + 1] != op->args[1] ||
            (i == 2 && sse_reads_c(model.desc))) {
            model.in[i] = step_in(capture, arg_temp(op->args[i + 1]));
        }
    }
    step = add_step(capture, model);
    if (arg_temp(op->args[0])->base_type != TCG_TYPE_V128) {
        results[!!results[0]] = step;
    }
    return step;
}

static Step *capture_generic(Capture *capture, const TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    Step model = { BY_TCG, op->opc, .desc.vece = TCGOP_VECE(op) };

    for (int i = 0; i < def->nb_iargs; i++) {
        model.in[i] = step_in(capture, arg_temp(op->args[i + 1]));
    }
    if (op->opc == INDEX_op_mov_vec) {
        return model.in[0];
    }
    if (op->opc == INDEX_op_xor_vec && model.in[0] == model.in[1]) {
        return add_step(capture, (Step) { FROM_CONSTANT });
    }
    model.number = def->nb_cargs ? op->args[def->nb_iargs + 1] : 0;
    return add_step(capture, model);
}

/* What the rules then do with integers is known from the kind of output. */
static void capture_op(Capture *capture, const TCGOp *op)
{
    Step *step;

    if (op->opc == INDEX_op_ld_vec) {
        step = capture_load(capture, op->args[2]);
    } else if (op->opc == INDEX_op_sse_int || op->opc == INDEX_op_sse_float) {
        step = capture_sse(capture, op);
    } else if (tcg_op_defs[op->opc].flags & TCG_OPF_VECTOR) {
        step = capture_generic(capture, op);
    } else {
        return;
    }
    bind_temp(capture, arg_temp(op->args[0]), step);
}

/* The high lane goes first, so that a fault never finds the low one loaded. */
static void capture_memory(Capture *capture, SseInsn *sse, MemOp size)
{
    for (int lane = size == MO_256; lane >= 0; lane--) {
        sse->memory[lane] = sse_scratch(sse);
        bind_temp(capture, tcgv_vec_temp(sse->memory[lane]),
                  add_step(capture, (Step) { FROM_MEMORY, .number = lane }));
    }
}

static void capture_lanes(Capture *capture, SseInsn *sse)
{
    TCGOp *before = tcg_emit_op(INDEX_op_discard, 1), *op;

    sse_compute_lanes(sse);
    for (op = QTAILQ_NEXT(before, link); op; op = QTAILQ_NEXT(op, link)) {
        capture_op(capture, op);
    }
    for (int lane = 0; lane < 2 && sse->result[lane]; lane++) {
        capture->insn->results[lane] = step_in(capture,
                                              tcgv_vec_temp(sse->result[lane]));
    }
    tcg_remove_ops_after(before);
    tcg_op_remove(tcg_ctx, before);
}

static void describe_output(DisasContext *s, const SseInsn *sse, InsnDetail *d)
{
    const X86DecodedOp *op = &sse->decode->op[0];
    VectorInsn *insn = d->vector;

    if (sse->result[0] && op->has_ea) {
        insn->output = TO_MEMORY;
        insn->memory_size = op->ot;
    } else if (sse->result[0]) {
        insn->home = op->n;
        insn->clears_high_lane = s->prefix & PREFIX_VEX;
    } else if (op->unit == X86_OP_INT) {
        insn->output = TO_INTEGER;
        d->dst = describe_operand(s, op);
    } else {
        insn->output = insn->is_float ? TO_FLOAT_FLAGS : TO_TEST_FLAGS;
        d->flags_written = ALL_CLASSES;
        d->sets_flags = true;
    }
}

static bool describe_vector(DisasContext *s, X86DecodedInsn *decode,
                            InsnDetail *d)
{
    VectorInsn *insn = memset(tcg_malloc(sizeof(*insn)), 0, sizeof(*insn));
    Capture capture;
    SseInsn sse;

    if (!sse_prepare(s, decode, &sse) || sse_is_masked(sse.rule)) {
        return false;
    }
    capture.insn = d->vector = insn;
    capture.end = &insn->steps;
    capture.count = 0;
    d->op = DO_VECTOR;
    insn->is_float = sse_is_float(sse.desc);
    for (int n = 1; n <= 2; n++) {
        const X86DecodedOp *op = &decode->op[n];

        if (op->unit == X86_OP_INT) {
            d->a = describe_operand(s, op);
        } else if (op->has_ea) {
            insn->memory_size = op->ot;
            capture_memory(&capture, &sse, op->ot);
        }
    }
    capture_lanes(&capture, &sse);
    describe_output(s, &sse, d);

    insn->has_memory = decode->op[0].has_ea || decode->op[1].has_ea ||
                       decode->op[2].has_ea;
    if (insn->has_memory && !describe_address(s, decode, d)) {
        return false;
    }
    if (insn->has_memory && sse_needs_alignment(s, decode, insn->memory_size)) {
        insn->alignment = memop_size(insn->memory_size);
        insn->is_atomic = sse_needs_atomic_pair(&sse, insn->memory_size);
        insn->is_exclusive = insn->is_atomic && !(cpuinfo & CPUINFO_LSE2);
    }
    /* A replay needs the flags, as a fault does. */
    d->may_fault |= s->flags & HF_SSE_TRAPS_MASK ? insn->is_float
                    : makes_nans(sse.desc) && !(s->flags & HF_SSE_CAREFUL_MASK);
    note_registers(d);
    return !insn->is_exclusive || !access_has_faulted(s->base.pc_next);
}
