/*
 * Emits a region
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/regions.h"

bool region_host_is_able(void)
{
    return false;
}

int region_emit(Region *region)
{
    g_assert_not_reached();
}

void region_note_replay(CPUState *cpu)
{
    g_assert_not_reached();
}

void note_misaligned_access(vaddr pc)
{
    g_assert_not_reached();
}
