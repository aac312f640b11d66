/*
 * Finds a region's blocks, and where its flags are needed
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/techniques.h"

#define MAX_PEELED_INSNS 64
#define MAX_UNROLLED_INSNS 12
/* A copy of a block is cut short only if that saves this many. */
#define MIN_SHARED_INSNS 5

/* Outside the region, anything may look at the flags. */
static const FlagNeeds unknown_needs = { ALL_CLASSES };

static void mark_if_small_inner_loop(const Region *region, int first)
{
    Insn *head = region->insns[first];
    int count = 0, branches = 0;

    for (; first + count < region->count; count++) {
        const Insn *insn = region->insns[first + count];

        if (insn->pc > head->loop_end) {
            break;
        }
        if (count == MAX_PEELED_INSNS || insn_is_call(insn) ||
            (insn != head && insn->heads_loop)) {
            return;
        }
        head->detail.written_in_loop |= insn->detail.writes;
        branches += insn->flow != FLOW_NEXT;
    }
    head->detail.is_peeled = true;
    head->detail.is_unrolled = count <= MAX_UNROLLED_INSNS && branches == 1;
}

static bool goes_on_for(const Insn *insn, int count)
{
    for (; count; count--, insn = insn->next) {
        if (!insn || insn->detail.starts_block) {
            return false;
        }
    }
    return true;
}

/* Once the flags are replaced, the versions of a block can join again. */
static void end_versions_early(const Insn *insn)
{
    while (insn->detail.flags_written != ALL_CLASSES) {
        if (!goes_on_for(insn->next, 1)) {
            return;
        }
        insn = insn->next;
    }
    if (goes_on_for(insn->next, MIN_SHARED_INSNS)) {
        insn->next->detail.starts_block = true;
    }
}

void mark_blocks(Region *region)
{
    region->insns[0]->detail.starts_block = true;
    for (int i = 0; i < region->count; i++) {
        Insn *insn = region->insns[i];
        InsnDetail *d = &insn->detail;

        d->starts_block |= insn->predecessors > 1;
        if (insn->heads_loop && technique_on(TECHNIQUE_PEELING)) {
            mark_if_small_inner_loop(region, i);
        }
        if (insn->taken) {
            insn->taken->detail.starts_block = true;
        }
        /* A shift by CL keeps the flags on one path, and not on the other. */
        if (insn->next &&
            (insn->flow != FLOW_NEXT || (d->sets_flags && !d->flags_written))) {
            insn->next->detail.starts_block = true;
        }
    }
}

static void add_needs(InsnDetail *d, const Insn *successor)
{
    FlagNeeds needs = successor ? successor->detail.before : unknown_needs;

    d->after.observed |= needs.observed;
    d->after.wanted |= needs.wanted;
    if (successor && (needs.observed & successor->detail.after.observed &
                      ~successor->detail.flags_written)) {
        d->clobbered |= successor->detail.writes | successor->detail.clobbered;
    }
}

/* Returns true if that changes what earlier instructions must know. */
static bool update_needs(Insn *insn)
{
    InsnDetail *d = &insn->detail;
    FlagNeeds old = d->before;

    if (insn->flow <= FLOW_BRANCH) {
        add_needs(d, insn->next);
    }
    if (insn->flow != FLOW_NEXT) {
        add_needs(d, insn->taken);
    }
    d->before.observed = d->may_fault || insn->heads_loop
                         ? ALL_CLASSES : d->after.observed & ~d->flags_written;
    d->before.wanted = d->conditions_read;
    if (d->after.wanted) {
        d->before.wanted |= d->after.wanted &
                            conditions_without(d->flags_written);
    }
    if (d->conditions_read) {
        d->before.observed |= classes_of(ctz32(d->conditions_read));
    }
    return d->before.observed != old.observed || d->before.wanted != old.wanted;
}

void find_flag_needs(Region *region)
{
    bool again;

    do {
        again = false;
        for (int i = region->count - 1; i >= 0; i--) {
            Insn *insn = region->insns[i];

            again |= update_needs(insn) && insn->has_later_predecessor;
        }
    } while (again);

    for (int i = 0; i < region->count; i++) {
        const Insn *insn = region->insns[i];

        if (insn->predecessors > 1 && insn->detail.before.observed &&
            !insn->detail.is_peeled) {
            end_versions_early(insn);
        }
    }
}
