/*
 * Finds where the guest's flags may yet be read
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "target/arm/regions/emitter.h"

/* Instructions that are read beyond an exit. */
#define LOOK_AHEAD 24

/* A signal handler sees the flags at a fault. */
static bool may_access_memory(uint32_t word)
{
    return (word & 0x0a000000) == 0x08000000 || word >> 5 == 0xd50b7420 >> 5;
}

/* A block is invalidated with any byte of its pages. */
static bool may_read(const Region *region, vaddr pc)
{
    return pc >= (region->tb->pc & TARGET_PAGE_MASK) &&
           pc <= ((region->end - 1) | ~TARGET_PAGE_MASK);
}

static bool look_ahead(const Region *region, vaddr pc, int *budget)
{
    while (may_read(region, pc) && (*budget)-- > 0) {
        uint32_t word = ldl_le_p(g2h_untagged(pc));
        const Pattern *pattern = may_access_memory(word) ? NULL
                                                         : find_pattern(word);

        if (!pattern || (pattern->traits & READS_FLAGS)) {
            return true;
        }
        if (pattern->traits & SETS_FLAGS) {
            return false;
        }
        switch (extract32(pattern->traits, FLOW_SHIFT, 4)) {
        case FLOW_BRANCH:
            if (look_ahead(region, pc + branch_distance(word), budget)) {
                return true;
            }
            /* fall through */
        case FLOW_NEXT:
            pc += 4;
            break;
        case FLOW_JUMP:
        case FLOW_CALL:
            pc += branch_distance(word);
            break;
        default:
            return true;
        }
    }
    return true;
}

bool flags_are_needed_at(const Region *region, vaddr pc)
{
    int budget = LOOK_AHEAD;

    return look_ahead(region, pc, &budget);
}

static bool exit_needs_flags(const Region *region, const Insn *insn)
{
    if (may_access_memory(insn->detail.word)) {
        return true;
    }
    switch (insn->flow) {
    case FLOW_BRANCH:
        if (!insn->taken && flags_are_needed_at(region, insn->target)) {
            return true;
        }
        /* fall through */
    case FLOW_NEXT:
        return !insn->next && flags_are_needed_at(region, insn_end(insn));
    case FLOW_JUMP:
    case FLOW_CALL:
        return !insn->taken && flags_are_needed_at(region, insn->target);
    default:
        return true;
    }
}

/* Returns true if an earlier pass knew less. */
static bool update(Insn *insn)
{
    InsnDetail *detail = &insn->detail;
    unsigned traits = detail->pattern->traits;
    unsigned knew = detail->needs_flags;

    if (insn->taken) {
        detail->leaves_needed_flags |= insn->taken->detail.needs_flags;
    }
    if (insn->next && !insn_is_call(insn)) {
        detail->leaves_needed_flags |= insn->next->detail.needs_flags;
    }
    detail->needs_flags = traits & READS_FLAGS ? READ_IN_REGION :
                          traits & SETS_FLAGS ? 0 : detail->leaves_needed_flags;
    return detail->needs_flags != knew;
}

void find_needed_flags(Region *region)
{
    bool must_repeat;

    for (int i = 0; i < region->count; i++) {
        region->insns[i]->detail.leaves_needed_flags =
            exit_needs_flags(region, region->insns[i]) ? READ_OUTSIDE : 0;
    }
    do {
        must_repeat = false;
        for (int i = region->count - 1; i >= 0; i--) {
            must_repeat |= update(region->insns[i]) &&
                           region->insns[i]->has_later_predecessor;
        }
    } while (must_repeat);
}
