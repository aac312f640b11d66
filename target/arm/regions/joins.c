/*
 * Branches within a region
 *
 * The state at an instruction is what all earlier ways into it have in common.
 * Those that have something else go through a detour.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vectors.h"

typedef struct Edge {
    uint8_t *branch;
    State state;
    struct Edge *next;
} Edge;

typedef struct Place {
    Edge *edges;                /* from before it */
    State state;
    uint8_t *code;
} Place;

static Place *place_of(Insn *insn)
{
    if (!insn->detail.place) {
        insn->detail.place = memset(tcg_malloc(sizeof(Place)), 0,
                                    sizeof(Place));
    }
    return insn->detail.place;
}

static bool conforms(State from, State to)
{
    return from.flags_are_in_env >= to.flags_are_in_env &&
           (!to.host_flags || from.host_flags == to.host_flags) &&
           !(from.dirty & ~to.dirty) && !(to.loaded & ~from.loaded);
}

void emit_conform(State to)
{
    if (to.flags_are_in_env) {
        emit_save_flags();
    }
    if (to.host_flags) {
        emit_load_flags();
        emit_carry_as(to.host_flags);
    }
    emit_store_vectors(emitter.state.dirty & ~to.dirty);
    emit_load_vectors(to.loaded & ~emitter.state.loaded);
}

static State common_state(State a, State b)
{
    return (State) {
        .host_flags = a.host_flags == b.host_flags ? a.host_flags : 0,
        .flags_are_in_env = a.flags_are_in_env && b.flags_are_in_env,
        .loaded = a.loaded & b.loaded,
        .dirty = (a.dirty | b.dirty) & a.loaded & b.loaded,
    };
}

/* Whether the loop is a run of instructions that ends by testing the flags. */
static bool is_counted_loop(const Insn *head)
{
    const Insn *insn = head;

    while (insn && insn->flow == FLOW_NEXT) {
        insn = insn->next;
    }
    return insn && insn->taken == head &&
           (insn->detail.pattern->traits & READS_FLAGS);
}

/* A loop keeps its vectors in their homes throughout. */
static State state_for_later_branches(const Insn *head)
{
    const Region *region = emitter.region;
    State state = { };

    for (int i = 0; emitter.homed && i < region->count; i++) {
        const Insn *insn = region->insns[i];

        if (insn->pc >= head->pc && insn->pc <= head->loop_end) {
            state.dirty |= insn->detail.vectors_written & emitter.homed;
            state.loaded |= insn->detail.vectors_read & emitter.homed;
        }
    }
    state.loaded |= state.dirty;
    if (head->detail.needs_flags && is_counted_loop(head)) {
        state.host_flags = FLAGS_BORROW;
    }
    return state;
}

static State state_at(const Insn *insn, const Edge *edge, bool falls_in)
{
    State state;

    if (insn->has_later_predecessor) {
        state = state_for_later_branches(insn);
    } else {
        state = falls_in ? emitter.state : edge->state;
        for (; edge; edge = edge->next) {
            state = common_state(state, edge->state);
        }
    }
    state.flags_are_in_env |= insn->detail.needs_flags && !state.host_flags;
    return state;
}

static void emit_conforming_detour(const Detour *detour)
{
    const Place *place = detour->insn->detail.place;

    emit_conform(place->state);
    asm_branch(OP_JMP, place->code);
}

void emit_join(Insn *insn, bool is_reached_by_falling)
{
    Place *place;

    if (insn->predecessors == 1 && is_reached_by_falling) {
        return;
    }
    place = place_of(insn);
    place->state = state_at(insn, place->edges, is_reached_by_falling);
    if (is_reached_by_falling) {
        emit_conform(place->state);
    }
    place->code = asm_here();
    for (const Edge *edge = place->edges; edge; edge = edge->next) {
        if (conforms(edge->state, place->state)) {
            asm_land_far(edge->branch);
        } else {
            add_detour_from(edge->branch, emit_conforming_detour, 0)->state =
                edge->state;
        }
    }
    emitter.state = place->state;
    take_rdx();
}

/* Its way back is likelier than its way on. */
static bool closes_loop(const Insn *to)
{
    return to->pc <= emitter.insn->pc &&
           (to->heads_loop || emitter.insn->flow == FLOW_JUMP);
}

void emit_prepare_branch(Insn *to)
{
    if (to && closes_loop(to)) {
        emit_conform(to->detail.place->state);
    } else if (to && emitter.insn->flow == FLOW_JUMP &&
               to->predecessors > 1 && to->detail.needs_flags) {
        /* Most likely another way in has them in env only. */
        emit_save_flags();
    }
}

void emit_branch_within(int cc, Insn *to)
{
    Place *place = place_of(to);
    Edge *edge;

    if (!place->code) {
        edge = tcg_malloc(sizeof(*edge));
        *edge = (Edge) { emit_branch_ahead(cc), emitter.state, place->edges };
        place->edges = edge;
    } else if (!conforms(emitter.state, place->state)) {
        add_detour(cc, emit_conforming_detour, 0)->insn = to;
    } else if (place->code - (asm_here() + 2) >= INT8_MIN) {
        uint8_t *end = asm_skip(cc == CC_ALWAYS ? SHORT_JMP : SHORT_JCC | cc);

        end[-1] = place->code - end;
    } else {
        asm_branch(cc == CC_ALWAYS ? OP_JMP : OP_JCC | cc, place->code);
    }
}
