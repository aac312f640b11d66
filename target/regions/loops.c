/*
 * Finds the loops that must poll for signals
 *
 * A call polls, and most backward branches only rejoin a function's main path.
 * So this looks for true cycles without a call, and marks their lowest
 * instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/regions/region.h"

/* Whether @from reaches @goal with no call, and never goes below @head. */
static bool reaches(Insn *from, const Insn *goal, const Insn *head,
                    uint16_t search)
{
    for (Insn *insn = from;
         insn && insn->pc >= head->pc && insn->search != search;
         insn = insn_is_call(insn) ? NULL : insn->next) {
        insn->search = search;
        if (insn == goal ||
            (insn->taken && reaches(insn->taken, goal, head, search))) {
            return true;
        }
    }
    return false;
}

void region_find_loops(Region *region)
{
    for (int i = 0; i < region->count; i++) {
        Insn *branch = region->insns[i], *head = branch->taken;

        if (head && head->pc <= branch->pc &&
            reaches(head, branch, head, i + 1)) {
            head->heads_loop = true;
            head->loop_end = branch->pc;
        }
    }
}
