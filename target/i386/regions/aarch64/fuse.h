/*
 * What the passes that combine instructions share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_FUSE_H
#define TARGET_I386_REGIONS_AARCH64_FUSE_H

#include "target/i386/regions/aarch64/emitter.h"

/* How far apart two instructions may be. */
#define MAX_DISTANCE 6

static inline Insn *next_in_block(const Insn *insn)
{
    return insn->flow == FLOW_NEXT && insn->next &&
           !insn->next->detail.starts_block ? insn->next : NULL;
}

static inline void remove_insn(InsnDetail *d)
{
    *d = (InsnDetail) { DO_NOP, .starts_block = d->starts_block,
                        .is_peeled = d->is_peeled,
                        .is_unrolled = d->is_unrolled,
                        .written_in_loop = d->written_in_loop };
}

/* If @second then faults, TCG runs both again. */
void absorb(Insn *first, Insn *second);

#endif
