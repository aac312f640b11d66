/*
 * Libraries that come and go too quickly to repay binding
 *
 * Binding loads the host's copy as well, which costs more than the guest's own
 * dlopen. After many brief stays in a row a library is left emulated, until it
 * next stays for long.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <time.h>
#include "lid/bind/churn.h"

/* A stay is brief unless it takes this many times the CPU time of binding. */
#define WORTHWHILE_FACTOR 8
#define BRIEF_STAYS_ALLOWED 32

typedef struct History {
    int64_t loaded_at;
    int64_t least_binding_time;
    unsigned brief_stays;       /* in a row */
} History;

/* By LidLibrary. One is made at the first unload, so a start reads no clock. */
static GHashTable *histories;

static History *history_of(const LidDescription *description)
{
    return histories ? g_hash_table_lookup(histories, description->library) :
                       NULL;
}

static int64_t cpu_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

bool lid_churn_load(const LidDescription *description)
{
    History *history = history_of(description);

    if (history) {
        history->loaded_at = cpu_time();
    }
    return history && history->brief_stays >= BRIEF_STAYS_ALLOWED;
}

void lid_churn_bound(const LidDescription *description)
{
    History *history = history_of(description);

    if (history) {
        history->least_binding_time = MIN(history->least_binding_time,
                                          cpu_time() - history->loaded_at);
    }
}

void lid_churn_unload(const LidDescription *description)
{
    History *history = history_of(description);

    if (!history) {
        history = g_new(History, 1);
        *history = (History) { .least_binding_time = INT64_MAX };
        histories = histories ?: g_hash_table_new(NULL, NULL);
        g_hash_table_insert(histories, (void *)description->library, history);
    } else if (history->least_binding_time != INT64_MAX &&
               cpu_time() - history->loaded_at <
               WORTHWHILE_FACTOR * history->least_binding_time) {
        history->brief_stays++;
    } else {
        history->brief_stays = 0;
    }
}
