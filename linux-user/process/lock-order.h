/*
 * The order of the emulator's locks, checked by --enable-debug-tcg builds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_LOCK_ORDER_H
#define LINUX_USER_PROCESS_LOCK_ORDER_H

/* A thread may take only a lock that comes after all that it holds. */
typedef enum LockRank {
    LOCK_EXCLUSIVE,     /* start_exclusive(), which stops all guest code */
    LOCK_CLONE,
    LOCK_MMAP,          /* also lid/'s, the cache's, links' and sigaction's */
    LOCK_CPU_LIST,
    LOCK_FD_TRANS,
    LOCK_RCU_SYNC,
    LOCK_RCU_REGISTRY,
    LOCK_LEAF,          /* any other QemuMutex */
} LockRank;

#ifdef CONFIG_DEBUG_TCG

/* Aborts if that breaks the order. */
void lock_order_take(LockRank rank);
void lock_order_release(LockRank rank);

/* Call while there is one thread. */
void lock_order_set_rank(const void *mutex, LockRank rank);
LockRank lock_order_rank(const void *mutex);

#else

static inline void lock_order_take(LockRank rank)
{
}

static inline void lock_order_release(LockRank rank)
{
}

static inline void lock_order_set_rank(const void *mutex, LockRank rank)
{
}

static inline LockRank lock_order_rank(const void *mutex)
{
    return LOCK_LEAF;
}

#endif

#endif
