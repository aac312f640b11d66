/*
 * The order of the emulator's locks, checked by --enable-debug-tcg builds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "linux-user/process/lock-order.h"

#ifdef CONFIG_DEBUG_TCG

static const char *const names[] = {
    [LOCK_EXCLUSIVE] = "the exclusive section",
    [LOCK_CLONE] = "clone_lock",
    [LOCK_MMAP] = "mmap_lock",
    [LOCK_CPU_LIST] = "the CPU list's lock",
    [LOCK_FD_TRANS] = "target_fd_trans_lock",
    [LOCK_RCU_SYNC] = "rcu_sync_lock",
    [LOCK_RCU_REGISTRY] = "rcu_registry_lock",
    [LOCK_LEAF] = "a leaf lock",
};

static const void *mutexes[LOCK_LEAF];
static __thread uint32_t held;      /* a bit for each rank */

void lock_order_take(LockRank rank)
{
    if (held >> rank) {
        fprintf(stderr, "qemu: lock order: %s is taken under %s\n",
                names[rank], names[31 - clz32(held)]);
        abort();
    }
    held |= 1u << rank;
}

void lock_order_release(LockRank rank)
{
    held &= ~(1u << rank);
}

void lock_order_set_rank(const void *mutex, LockRank rank)
{
    mutexes[rank] = mutex;
}

LockRank lock_order_rank(const void *mutex)
{
    LockRank rank = 0;

    while (rank < LOCK_LEAF && mutexes[rank] != mutex) {
        rank++;
    }
    return rank;
}

static void forget_held_locks(void)
{
    held = 0;
}

/* A child makes its locks anew, starting in RCU's handler, which is later. */
static void __attribute__((constructor(101))) watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_held_locks);
}

#endif
