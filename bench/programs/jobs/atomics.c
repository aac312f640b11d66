/*
 * Counters, reference counts, a maximum and a spin lock, uncontended.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdatomic.h>
#include "job.h"

#define SLOTS 256

typedef struct Slot {
    atomic_int references;
    atomic_int lock;
    atomic_ulong maximum;
    unsigned long total;
} Slot;

static Slot slots[SLOTS];
static atomic_ulong visits;

static void visit(Slot *slot, unsigned long value)
{
    unsigned long seen = atomic_load(&slot->maximum);

    while (seen < value &&
           !atomic_compare_exchange_weak(&slot->maximum, &seen, value)) {
        continue;
    }
    while (atomic_exchange_explicit(&slot->lock, 1, memory_order_acquire)) {
        continue;
    }
    slot->total += value;
    atomic_store_explicit(&slot->lock, 0, memory_order_release);
}

uint64_t run_job(uint64_t seed)
{
    uint64_t answer = 0;

    for (int i = 0; i < 30000; i++) {
        Slot *slot = &slots[next_random(&seed) % SLOTS];

        atomic_fetch_add(&slot->references, 1);
        visit(slot, atomic_fetch_add(&visits, 1) + next_random(&seed) % 1000);
        if (atomic_fetch_sub(&slot->references, 1) == 1) {
            answer += slot->total;
        }
    }
    return answer;
}
