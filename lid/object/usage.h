/*
 * What became of each described library that the guest loaded
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_OBJECT_USAGE_H
#define LID_OBJECT_USAGE_H

#include "lid/judge/catalog.h"

typedef struct LidUsage {
    LidDescription description;
    char *path;                 /* of the first such load */
    char *reason;               /* why it is emulated, or NULL */
    /* These count only while LidEmulator.counting is set. */
    uint64_t *calls;            /* one for each of the library's symbols */
    uint64_t unnamed_calls, callbacks, faults;
    struct LidUsage *next;
} LidUsage;

/* Entries are never removed, so the list can be read without the lock. */
extern LidUsage *lid_usages;

/* Loads of one library with the same outcome share an entry. */
LidUsage *lid_usage(const LidDescription *description, const char *path,
                    const char *reason);

uint64_t lid_usage_calls(const LidUsage *usage);
void lid_usage_reset(void);

static inline void lid_count(uint64_t *counter, uint64_t amount)
{
    __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

#endif
