/*
 * RCU without a thread of its own.  Included by util/rcu.c.
 *
 * A guest would see that thread, and could not enter a user namespace beside
 * it. So the guest's threads run the callbacks as they make system calls. None
 * waits for a grace period: each looks whether the last one has ended.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/task/lazy-rcu.h"

/* QEMU also reads its page table outside critical sections, briefly. */
#define RCU_GRACE_MICROSECONDS 50000

/* Protected by rcu_registry_lock. */
static int rcu_batch_size;
static int64_t rcu_next_look;

static bool rcu_has_one_reader(void)
{
    return !QLIST_NEXT(QLIST_FIRST(&registry), node);
}

static bool rcu_batch_is_due(void)
{
    struct rcu_reader_data *reader;

    smp_mb_global();
    QLIST_FOREACH(reader, &registry, node) {
        if (rcu_gp_ongoing(&reader->ctr)) {
            return false;
        }
    }
    return true;
}

static void rcu_run_batch(void)
{
    struct rcu_head *node;

    while (rcu_batch_size && (node = try_dequeue())) {
        rcu_batch_size--;
        qatomic_dec(&rcu_call_count);
        node->func(node);
    }
}

static void rcu_start_batch(void)
{
    rcu_batch_size = qatomic_read(&rcu_call_count);
    smp_mb_global();
    qatomic_set(&rcu_gp_ctr, rcu_gp_ctr + RCU_GP_CTR);
}

void rcu_reclaim(void)
{
    if (qatomic_read(&rcu_call_count) < RCU_CALL_MIN_SIZE ||
        get_ptr_rcu_reader()->depth ||
        g_get_monotonic_time() < qatomic_read(&rcu_next_look)) {
        return;
    }
    QEMU_LOCK_GUARD(&rcu_registry_lock);
    if (rcu_has_one_reader()) {
        rcu_batch_size = qatomic_read(&rcu_call_count);
        rcu_run_batch();
        return;
    }
    if (g_get_monotonic_time() < rcu_next_look) {
        return;
    }
    qatomic_set(&rcu_next_look,
                g_get_monotonic_time() + RCU_GRACE_MICROSECONDS);
    if (rcu_batch_size && rcu_batch_is_due()) {
        rcu_run_batch();
    }
    if (!rcu_batch_size) {
        rcu_start_batch();
    }
}

/* Defined further on in util/rcu.c. */
static typeof(rcu_fork_begin) rcu_init_lock, rcu_init_unlock, rcu_init_child;

void rcu_fork_begin(void)
{
    rcu_init_lock();
}

void rcu_fork_end(bool is_child)
{
    (is_child ? rcu_init_child : rcu_init_unlock)();
}
