/*
 * Emits a region
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/region.h"
#include "tcg/regions.h"

bool region_host_is_able(void)
{
    return false;
}

int region_emit(Region *region)
{
    g_assert_not_reached();
}

void region_restore_state(CPUX86State *env, const TranslationBlock *tb,
                          uint64_t state)
{
    g_assert_not_reached();
}

void region_enter_mode(uint32_t cflags)
{
}

void region_note_replay(CPUState *cpu)
{
    g_assert_not_reached();
}

bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context)
{
    return false;
}
