/*
 * Running a job in a copy of this process that nobody notices
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_DETACH_H
#define TCG_STORE_DETACH_H

#include <stdbool.h>
#include <stddef.h>

typedef struct TbcJob {
    void (*run)(void *opaque);
    void *opaque;
    const int *kept_fds;    /* negative entries are ignored */
    size_t kept_count;
} TbcJob;

/*
 * On return the copy is not our child, is in a session of its own, and holds
 * no descriptor but the kept ones.  No pthread_atfork() handler has run, so
 * the job must take no lock, not even malloc()'s.
 */
bool tbc_detach(const TbcJob *job);

/* Whether an orphan would become our child again. */
bool tbc_adopts_orphans(void);

#endif
