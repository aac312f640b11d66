/*
 * The names under which the guest's variables pass the host's loader
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_CHILD_MASK_H
#define LINUX_USER_PROCESS_CHILD_MASK_H

#include <glib.h>
#include <stdbool.h>

#define CHILD_MASK "_GUEST_"

static inline bool child_mask_is_for_loader(const char *entry)
{
    return g_str_has_prefix(entry, "LD_") ||
           g_str_has_prefix(entry, "GLIBC_TUNABLES=");
}

/* A name that already looks masked is masked again, to come back intact. */
static inline bool child_mask_hides_from_loader(const char *entry)
{
    return child_mask_is_for_loader(entry) ||
           g_str_has_prefix(entry, CHILD_MASK);
}

#endif
