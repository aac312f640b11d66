/*
 * Chooses a run's instructions, and finds the values that it must compute
 *
 * Copies vanish here. So does the work of keeping the rest of a register when a
 * scalar changes, unless that rest may be other than zero and is seen again.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/vector/run.h"

/* More than any one instruction has. */
#define MAX_STEPS 48

static const Step zero_step = { FROM_CONSTANT };

static Value *add_value(Run *run, const Step *step, int bytes)
{
    Value *value = &run->values[run->count];

    *value = (Value) {
        .step = step, .insn = run->last, .kind = step->kind,
        .position = run->length, .index = run->count, .first_use = -1,
        .last_use = -1, .bytes = bytes, .reg = NO_REGISTER,
    };
    run->count++;
    return value;
}

static Value *static_value(Run *run, const Step *step)
{
    for (Value *value = run->values; value < run->values + run->count;
         value++) {
        if (value->kind == step->kind && value->step->number == step->number) {
            return value;
        }
    }
    return add_value(run, step,
                     step->kind == FROM_CONSTANT && !step->number ? 0 : 16);
}

static Value *value_of(Run *run, const Step *step)
{
    int home = step ? step->number : 0;

    if (!step || step->kind != FROM_HOME) {
        return step ? step->value : NULL;
    }
    if (!run->current[home]) {
        int bytes = bytes_in_home(home);

        run->read |= BIT(home);
        run->current[home] = home >= HIGH_LANE && !bytes
                             ? static_value(run, &zero_step)
                             : add_value(run, step, bytes);
    }
    return run->current[home];
}

/* A value that has the same low element. */
static Value *low_of(Value *value, MemOp size)
{
    return value && value->kind == BY_MERGE && value->size >= size
           ? value->in[0] : value;
}

static Value *merge(Run *run, const Step *step, Value *low, Value *base,
                    MemOp size)
{
    int bytes = memop_size(size);
    Value *value;

    low = low_of(low, size);
    while (base && base->kind == BY_MERGE && base->size <= size) {
        base = base->in[1];
    }
    base = base && base->bytes > bytes ? base : NULL;
    if (base ? low == base : low->bytes <= bytes) {
        return low;
    }
    value = add_value(run, step, base ? base->bytes : bytes);
    value->kind = BY_MERGE;
    value->size = size;
    value->in[0] = low;
    value->in[1] = base;
    return value;
}

/* A NaN goes on through arithmetic, so only the end of a chain is checked. */
static void pass_on_checks(Value *value)
{
    SseDesc desc = value->step->desc;

    value->needs_check = !is_careful();
    for (int i = 0; i < 3; i++) {
        Value *in = value->in[i];

        if (in && in->needs_check && in->step->desc.vece == desc.vece &&
            (in->step->desc.scalar || !desc.scalar)) {
            in->needs_check = false;
        }
    }
}

/* So does an infinity, unless it is a divisor. */
static void pass_on_traps(Run *run, Value *value)
{
    SseDesc desc = value->step->desc;

    value->shows_trap = desc.op != SSE_FROM_INTEGER;
    run->may_hide_trap |= value->shows_trap &&
                          (!desc.scalar || !makes_nans(desc));
    for (int i = 0; i < (desc.op == SSE_FDIV ? 1 : 3); i++) {
        if (value->in[i] && value->in[i]->shows_trap && value->shows_trap &&
            value->in[i]->step->desc.vece == desc.vece) {
            value->in[i]->shows_trap = false;
        }
    }
}

static Value *add_operation(Run *run, const Step *step)
{
    Value *in[4], *value;

    for (int i = 0; i < ARRAY_SIZE(in); i++) {
        in[i] = value_of(run, step->in[i]);
    }
    value = add_value(run, step, 16);
    memcpy(value->in, in, sizeof(in));
    return value;
}

static Value *add_generic(Run *run, const Step *step)
{
    Value *value = add_operation(run, step), **in = value->in;

    if (step->opcode == INDEX_op_and_vec) {
        value->bytes = MIN(in[0]->bytes, in[1]->bytes);
    } else if (step->opcode == INDEX_op_andc_vec) {
        value->bytes = in[0]->bytes;
    } else if (step->opcode == INDEX_op_or_vec ||
               step->opcode == INDEX_op_xor_vec) {
        value->bytes = MAX(in[0]->bytes, in[1]->bytes);
    }
    return value;
}

static Value *narrow_to_scalar(Run *run, Value *value)
{
    SseDesc desc = value->step->desc;
    MemOp size = desc.op == SSE_FWIDEN ? MO_64 :
                 desc.op == SSE_FNARROW ? MO_32 : desc.vece;
    Value *base = value->in[0];

    for (int i = 0; i < 3; i++) {
        value->in[i] = low_of(value->in[i], desc.vece);
    }
    if (desc.op == SSE_TO_INTEGER || desc.op == SSE_FCOMI) {
        return value;
    }
    if (desc.op >= SSE_FSQRT) {
        value->in[0] = value->in[1];
    }
    value->bytes = desc.op == SSE_FCOMPARE ? 16 : memop_size(size);
    if (desc.op == SSE_FMIN || desc.op == SSE_FMAX) {
        value->bytes = MAX(value->bytes, value->in[1]->bytes);
    }
    return merge(run, value->step, value, base, size);
}

static Value *add_sse(Run *run, const Step *step)
{
    SseDesc desc = step->desc;
    Value *value, *result;

    if (desc.op == SSE_BLEND && desc.imm == 1 && desc.vece >= MO_32) {
        Value *base = value_of(run, step->in[0]);

        return merge(run, step, value_of(run, step->in[1]), base, desc.vece);
    }
    result = value = add_operation(run, step);
    if (checks_itself(desc)) {
        run->has_own_check = true;
    } else {
        value->in[3] = NULL;
    }
    if (desc.op == SSE_FROM_GPR) {
        value->bytes = memop_size(desc.vece);
        value->in[0] = NULL;
    }
    if (desc.scalar) {
        result = narrow_to_scalar(run, value);
    }
    if (makes_nans(desc)) {
        pass_on_checks(value);
    }
    if (sse_is_float(desc) && checks_traps(run)) {
        pass_on_traps(run, value);
    }
    /* An operation may raise a flag, and its integer operand may fault. */
    value->is_live = sse_is_float(desc);
    if (!step->in[1] && run->last->detail.a.kind == MEMORY) {
        value->is_live = true;
        run->last_load = value->index;
    }
    return result;
}

static void add_step(Run *run, Step *step)
{
    const VectorInsn *insn = run->last->detail.vector;

    switch (step->kind) {
    case FROM_CONSTANT:
    case FROM_ENV:
        step->value = static_value(run, step);
        break;
    case FROM_MEMORY:
        step->value = add_value(run, step, MIN(BIT(insn->memory_size), 16));
        step->value->is_live = true;
        run->last_load = step->value->index;
        break;
    case BY_TCG:
        step->value = add_generic(run, step);
        break;
    case BY_SSE:
        step->value = add_sse(run, step);
        break;
    }
}

static void write_home(Run *run, int home, Value *value)
{
    if (home < HIGH_LANE && !(run->written & BIT(home))) {
        run->first_write[home] = run->length;
    }
    run->written |= BIT(home);
    run->current[home] = value;
}

static void add_insn(Run *run, const Insn *insn)
{
    const VectorInsn *vector = insn->detail.vector;

    run->last = insn;
    run->output = vector;
    run->has_float |= vector->is_float;
    for (Step *step = vector->steps; step; step = step->next) {
        add_step(run, step);
    }
    for (int lane = 0; lane < 2; lane++) {
        run->results[lane] = value_of(run, vector->results[lane]);
    }
    if (vector->output == TO_HOME) {
        write_home(run, vector->home, run->results[0]);
        if (vector->clears_high_lane) {
            write_home(run, HIGH_LANE + vector->home,
                       run->results[1] ?: static_value(run, &zero_step));
        }
    }
}

static void use(Value *value, int index)
{
    if (value) {
        value->is_live = true;
        value->last_use = MAX(value->last_use, index);
        if (value->first_use < 0 || index < value->first_use) {
            value->first_use = index;
        }
    }
}

static void use_results(Run *run)
{
    Value **results = run->results;

    for (int home = 0; home < HOME_COUNT; home++) {
        Value *value = run->current[home];

        if (!(run->written & BIT(home)) ||
            (!value->bytes && !bytes_in_home(home))) {
            run->written &= ~BIT(home);
        } else {
            value->homes |= BIT(home);
            use(value, run->count);
        }
    }
    if (run->output->output == TO_FLOAT_FLAGS) {
        /* The comparison comes after the checks, and may be one of them. */
        results[0]->is_live = false;
        results[1] = results[0]->in[1];
        results[0] = results[0]->in[0];
        use(results[0], run->count - 1);
        use(results[1], run->count - 1);
    }
    if (run->output->output != TO_HOME) {
        use(results[0], run->count);
        use(results[1], run->count);
    }
}

static void find_uses(Run *run)
{
    use_results(run);
    for (int i = run->count - 1; i >= 0; i--) {
        Value *value = &run->values[i];

        /* Both lanes of an operand may be loaded at once. */
        if (value->kind == FROM_MEMORY && value->step->number) {
            use(value, i + 1);
        }
        if (value->needs_check) {
            run->has_check = true;
            use(value, run->count);
        }
        if (value->shows_trap && !run->may_hide_trap) {
            use(value, run->count);
        }
        for (int n = 0; value->is_live && n < ARRAY_SIZE(value->in); n++) {
            use(value->in[n], i);
            if (is_deferred(run, value) || gives_integer(value)) {
                use(value->in[n], run->count);
            }
        }
    }
}

/* An upper bound on the temporary registers that are needed at once. */
static int pressure(const Run *run)
{
    int8_t changes[MAX_VALUES + 2] = { };
    int most = 0;

    for (const Value *v = run->values; v < run->values + run->count; v++) {
        int from = is_static(v) ? v->first_use : v->index;

        if (v->kind == FROM_HOME && !is_static(v)) {
            /* It may have to make way for its home's new value. */
            from = run->written & BIT(v->step->number) ? run->count : INT_MAX;
        }
        if (v->is_live && !is_deferred(run, v) &&
            from <= MAX(v->last_use, v->index)) {
            changes[from]++;
            changes[MAX(v->last_use, v->index) + 1]--;
        }
    }
    for (int i = 0, live = 0; i <= run->count; i++) {
        live += changes[i];
        most = MAX(most, live);
    }
    return most;
}

/* Such an instruction can wait until the run is over. */
static bool can_wait(const Insn *insn)
{
    const InsnDetail *d = &insn->detail;

    return insn->flow == FLOW_NEXT && !d->may_fault && !d->vector &&
           d->op != DO_VZEROUPPER && d->op != DO_FENCE &&
           (!d->sets_flags || d->flags_written);
}

static bool is_worth_joining(const Run *run, const VectorInsn *insn)
{
    /* A fault names the run's first instruction as the one to avoid. */
    if (insn->is_exclusive) {
        return false;
    }
    /* A load would keep earlier results out of the registers they replace. */
    return run->has_float || !insn->has_memory || !(run->read & run->written);
}

/* A replay must be one block of TCG's, so that no signal splits it. */
static bool is_on_same_page(const Insn *first, const Insn *insn)
{
    return !((first->pc ^ (insn_end(insn) - 1)) & TARGET_PAGE_MASK);
}

static void add_insns(Run *run, int max_length)
{
    uint32_t waiting_writes = 0;
    bool some_wait = false;
    int length = 1;

    add_insn(run, run->first);
    for (const Insn *insn = run->first->next;
         insn && !insn->detail.starts_block && length < max_length &&
         is_on_same_page(run->first, insn) &&
         run->output->output == TO_HOME && run->count < MAX_VALUES - MAX_STEPS;
         insn = insn->next, length++) {
        const InsnDetail *d = &insn->detail;

        if (run->has_float && can_wait(insn)) {
            waiting_writes |= d->writes;
            some_wait = true;
        } else if (d->vector && !(d->reads & waiting_writes) &&
                   (d->vector->output == TO_HOME ||
                    (d->vector->output == TO_FLOAT_FLAGS && !some_wait)) &&
                   is_worth_joining(run, d->vector)) {
            run->length = length;
            add_insn(run, insn);
        } else {
            break;
        }
    }
    run->length++;
}

void build_run(Run *run, const Insn *first)
{
    for (int limit = MAX_RUN_LENGTH; ; limit = run->length * 3 / 4) {
        memset(run, 0, offsetof(Run, values));
        run->first = first;
        run->last_load = -1;
        add_insns(run, limit);
        find_uses(run);
        if (run->length == 1 || pressure(run) <= VECTOR_TEMPS) {
            return;
        }
    }
}
