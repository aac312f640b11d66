/*
 * Gates: guest addresses whose block starts with code of ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/gate.h"

static GHashTable *gates;

bool gate_is_at(vaddr pc)
{
    return gates && g_hash_table_contains(gates, (void *)pc);
}
