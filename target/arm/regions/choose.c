/*
 * Which of an AArch64 guest's blocks become regions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/state/translators.h"
#include "tcg/techniques.h"
#include "tcg/x86_64/regions/features.h"

const int region_max_insns = 128;

void regions_init(void)
{
    /* The guest says when its code has changed, so no block checks itself. */
    techniques_disabled |= BIT(TECHNIQUE_BUSY_PAGES);
    if (!arm_cpu_is_plain(cpu_env(first_cpu))) {
        return;
    }
    arm_link_blocks();
    regions_in_use = regions_are_allowed() && host_has_region_features();
    if (regions_in_use) {
        region_env_bias = ENV_BIAS;
        operands_init();
    }
}

bool region_suits_mode(const TranslationBlock *tb)
{
    return !(tb->pc % 4) && !(tb->flags & ARM_MODE_HAS_TAGS) &&
           !FIELD_EX32(tb->flags, TBFLAG_ANY, PSTATE__IL);
}

bool region_suits_page(vaddr pc)
{
    return true;
}

bool region_describe_gate(Region *region)
{
    /* TCG's blocks keep registers as regions do, so their gates are as fast. */
    return false;
}

void region_enter_mode(uint32_t cflags)
{
    /* Every mode has the host's own memory order. */
}
