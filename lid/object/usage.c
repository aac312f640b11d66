/*
 * What became of each described library that the guest loaded
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/emulator.h"
#include "lid/object/usage.h"

LidUsage *lid_usages;

LidUsage *lid_usage(const LidDescription *description, const char *path,
                    const char *reason)
{
    LidUsage **link, *usage;

    for (link = &lid_usages; *link; link = &(*link)->next) {
        if ((*link)->description.soname == description->soname &&
            !g_strcmp0((*link)->reason, reason)) {
            return *link;
        }
    }
    usage = g_new0(LidUsage, 1);
    usage->description = *description;
    usage->path = g_strdup(path);
    usage->reason = g_strdup(reason);
    if (!reason && lid_emulator.counting) {
        usage->calls = g_new0(uint64_t, description->library->symbol_count);
    }
    g_atomic_pointer_set(link, usage);
    return usage;
}

static uint32_t counter_count(const LidUsage *usage)
{
    return usage->calls ? usage->description.library->symbol_count : 0;
}

uint64_t lid_usage_calls(const LidUsage *usage)
{
    uint64_t total = usage->unnamed_calls;

    for (uint32_t i = 0; i < counter_count(usage); i++) {
        total += usage->calls[i];
    }
    return total;
}

void lid_usage_reset(void)
{
    for (LidUsage *usage = lid_usages; usage; usage = usage->next) {
        for (uint32_t i = 0; i < counter_count(usage); i++) {
            usage->calls[i] = 0;
        }
        usage->unnamed_calls = usage->callbacks = usage->faults = 0;
    }
}
