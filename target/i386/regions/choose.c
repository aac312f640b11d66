/*
 * Which of an x86-64 guest's blocks become regions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg.h"
#include "target/i386/flags.h"
#include "target/regions/region.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"
#ifdef HOST_AARCH64
#include "tcg/aarch64/features.h"
#endif

#define UNUSUAL_FLAGS                                                       \
    (HF_RF_MASK | HF_TF_MASK | HF_INHIBIT_IRQ_MASK | HF_MPX_EN_MASK)

#ifdef HOST_X86_64
/* An exit costs no more than a branch, so reading on mostly wastes time. */
const int region_max_insns = 96;
#else
/* Copies of instructions need rows too, and a block has only so many. */
const int region_max_insns = TCG_MAX_INSNS * 5 / 8;
#endif

void regions_init(void)
{
    regions_in_use = regions_are_allowed();
#ifdef HOST_X86_64
    regions_in_use &= technique_on(TECHNIQUE_FLOAT) &&
                      technique_on(TECHNIQUE_VECTOR);
#endif
    regions_in_use = regions_in_use && host_has_region_features();
    regions_use_frame = regions_in_use;
}

bool region_suits_mode(const TranslationBlock *tb)
{
    return (tb->flags & HF_CS64_MASK) && !(tb->flags & UNUSUAL_FLAGS);
}

bool region_suits_page(vaddr pc)
{
    return (pc & TARGET_PAGE_MASK) != TARGET_VSYSCALL_PAGE &&
           !code_is_checked(pc);
}

bool region_describe_gate(Region *region)
{
#ifdef HOST_X86_64
    return technique_on(TECHNIQUE_GATES) &&
           guest_gate_describe(region->tb->pc, &region->gate);
#else
    return false;
#endif
}

uint64_t region_row_word(uint64_t state)
{
    return state << R_RECIPE_OP_LENGTH | RECIPE_OF_REGION;
}
