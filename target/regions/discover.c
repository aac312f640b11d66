/*
 * Finds the instructions of a region
 *
 * A region is what its entry can reach without going below itself or far above
 * it. That depends on the guest's bytes alone, so it needs no warming up.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bitmap.h"
#include "cpu.h"
#include "tcg/tcg.h"
#include "target/gates.h"
#include "target/regions/region.h"
#include "tcg/regions.h"

/* In bytes from the entry. Compilers move cold code further than this. */
#define WINDOW 2048

typedef struct Search {
    vaddr entry;
    bool has_gate;              /* so a branch to the entry must leave */
    DECLARE_BITMAP(wanted, WINDOW);
    DECLARE_BITMAP(found, WINDOW);
    Insn *at[WINDOW];
    Insn *blanks;
    int blank_count;
} Search;

/* Clearing one at a time would be slower. */
static Insn *new_insn(Search *search)
{
    enum { BATCH = 16 };

    if (!search->blank_count) {
        search->blank_count = BATCH;
        search->blanks = memset(tcg_malloc(sizeof(Insn[BATCH])), 0,
                                sizeof(Insn[BATCH]));
    }
    search->blank_count--;
    return search->blanks++;
}

static void want(Search *search, vaddr pc)
{
    if (pc - search->entry < WINDOW) {
        set_bit(pc - search->entry, search->wanted);
    }
}

static bool follows_target(const Insn *insn)
{
    return insn->flow == FLOW_BRANCH || insn->flow == FLOW_JUMP;
}

/* Padding after a call shows that the callee does not return. */
static bool is_past_end(const Search *search, const Insn *insn,
                        const Insn *previous)
{
    return insn->is_padding && previous && insn_is_call(previous) &&
           insn_end(previous) == insn->pc;
}

/* Whoever asked for the region has looked at its entry. */
static bool meets_gate(const Insn *insn, const Insn *previous)
{
    if (!previous) {
        return false;
    }
    return previous->flow < FLOW_JUMP && insn_end(previous) == insn->pc
           ? guest_gate_is_known_at(insn->pc) : guest_gate_is_at(insn->pc);
}

static bool meets_boundary(const Region *survey, vaddr pc)
{
    if (!survey || pc == survey->tb->pc || !region_is_boundary(pc)) {
        return false;
    }
    for (int i = 0; i < survey->count && survey->insns[i]->pc < pc; i++) {
        if (survey->insns[i]->loop_end >= pc) {
            return false;
        }
    }
    return true;
}

/* Always takes the lowest address that is wanted, to keep loops whole. */
static int search_from_entry(Search *search, Region *region, int budget)
{
    void *decoder = region_decoder_new(region);
    DECLARE_BITMAP(tried, WINDOW) = { };
    const Insn *previous = NULL;
    unsigned long offset = 0;
    int count = 0;

    for (; offset < WINDOW && count < budget;
         offset = find_next_bit(search->wanted, WINDOW, offset)) {
        Insn *insn;

        clear_bit(offset, search->wanted);
        if (test_and_set_bit(offset, tried)) {
            continue;
        }
        insn = new_insn(search);
        insn->pc = search->entry + offset;
        if (insn->pc >= region->limit || meets_gate(insn, previous) ||
            meets_boundary(region->survey, insn->pc) ||
            !region_decode(decoder, insn) ||
            is_past_end(search, insn, previous)) {
            continue;
        }
        set_bit(offset, search->found);
        search->at[offset] = insn;
        previous = insn;
        count++;
        if (insn->flow < FLOW_JUMP) {
            want(search, insn_end(insn));
        }
        if (follows_target(insn)) {
            want(search, insn->target);
            offset = MIN(offset, insn->target - search->entry);
        }
    }
    return count;
}

static Insn *join(const Search *search, const Insn *from, vaddr pc)
{
    vaddr offset = pc - search->entry;
    Insn *to;

    if (offset >= WINDOW || !test_bit(offset, search->found) ||
        (!offset && search->has_gate)) {
        return NULL;
    }
    to = search->at[offset];
    to->predecessors += to->predecessors < UINT8_MAX;
    to->has_later_predecessor |= from->pc >= pc;
    return to;
}

bool region_discover(Region *region, int budget)
{
    Search *search = tcg_malloc(sizeof(*search));
    long offset = -1;

    search->entry = region->tb->pc;
    search->blank_count = 0;
    search->has_gate = region->has_gate;
    bitmap_zero(search->wanted, WINDOW);
    bitmap_zero(search->found, WINDOW);
    region->count = search_from_entry(search, region, budget);
    if (!region->count) {
        return false;
    }
    region->insns = tcg_malloc(region->count * sizeof(Insn *));
    search->at[0]->predecessors = 1;
    for (int i = 0; i < region->count; i++) {
        Insn *insn;

        offset = find_next_bit(search->found, WINDOW, offset + 1);
        insn = region->insns[i] = search->at[offset];
        if (insn->flow < FLOW_JUMP) {
            insn->next = join(search, insn, insn_end(insn));
        }
        if (follows_target(insn)) {
            insn->taken = join(search, insn, insn->target);
        }
        region->end = MAX(region->end, insn_end(insn));
    }
    return true;
}
