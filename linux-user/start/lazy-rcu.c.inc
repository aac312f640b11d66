/*
 * No RCU thread until there is a second reader.  Included by util/rcu.c.
 *
 * Starting the thread, and stopping it at exit, is much of the cost of a fork.
 * A lone thread can run the callbacks itself, outside its critical sections.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/start/lazy-rcu.h"

/* Protected by rcu_registry_lock. */
static bool rcu_thread_started;

static void rcu_start_thread_if_shared(void)
{
    QemuThread thread;

    if (!rcu_thread_started && !QLIST_EMPTY(&registry)) {
        rcu_thread_started = true;
        qemu_thread_create(&thread, "call_rcu", call_rcu_thread, NULL,
                           QEMU_THREAD_DETACHED);
    }
}

void rcu_reclaim_if_alone(void)
{
    struct rcu_head *node;

    if (qatomic_read(&rcu_call_count) < RCU_CALL_MIN_SIZE ||
        qatomic_read(&rcu_thread_started) || get_ptr_rcu_reader()->depth) {
        return;
    }
    QEMU_LOCK_GUARD(&rcu_registry_lock);
    while (!rcu_thread_started && qatomic_read(&rcu_call_count) &&
           (node = try_dequeue())) {
        qatomic_dec(&rcu_call_count);
        node->func(node);
    }
}
