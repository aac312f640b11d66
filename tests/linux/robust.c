/*
 * Robust mutexes whose owners die
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/futex.h>
#include "cases.h"

static pthread_mutex_t *new_mutex(int sharing, int protocol)
{
    pthread_mutex_t *mutex = shared_page();
    pthread_mutexattr_t kind;

    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutexattr_setpshared(&kind, sharing);
    pthread_mutexattr_setprotocol(&kind, protocol);
    SHOW(pthread_mutex_init(mutex, &kind));
    return mutex;
}

static void *lock(void *mutex)
{
    return (void *)(long)pthread_mutex_lock(mutex);
}

static void await_bits(pthread_mutex_t *mutex, unsigned bits)
{
    while (!(__atomic_load_n(&mutex->__data.__lock, __ATOMIC_ACQUIRE) & bits)) {
        usleep(1000);
    }
}

static void *hold_until_wanted(void *mutex)
{
    lock(mutex);
    await_bits(mutex, FUTEX_WAITERS);
    return NULL;
}

CASE(thread_exits)
{
    for (int protocol = 0; protocol <= PTHREAD_PRIO_INHERIT; protocol++) {
        pthread_mutex_t *mutex = new_mutex(PTHREAD_PROCESS_PRIVATE, protocol);
        pthread_t thread;
        int dead = 0;

        for (int i = 0; i < 50; i++) {
            in_thread(lock, mutex);
            dead += pthread_mutex_trylock(mutex) == EOWNERDEAD;
            pthread_mutex_consistent(mutex);
            pthread_mutex_unlock(mutex);
        }
        SHOW(dead);
        pthread_create(&thread, NULL, hold_until_wanted, mutex);
        await_bits(mutex, FUTEX_TID_MASK);
        SHOW(lock(mutex));
        pthread_mutex_unlock(mutex);
        SHOW(lock(mutex));
    }
}

STEP(sleeper)
{
    pause();
}

CASE(process_ends)
{
    for (int way = 0; way < 3; way++) {
        pthread_mutex_t *mutex = new_mutex(PTHREAD_PROCESS_SHARED, 0);
        pid_t child = fork();

        if (!child) {
            hold_until_wanted(mutex);
            _exit(way == 0 ? raise(SIGKILL) : way == 1 ?
                  execute("sleeper") : 0);
        }
        await_bits(mutex, FUTEX_TID_MASK);
        SHOW(lock(mutex));
        kill(child, SIGKILL);
    }
}

CASE(list_reads_back)
{
    struct robust_list_head head = { { &head.list } }, *seen;
    size_t size;

    SHOW(syscall(SYS_set_robust_list, &head, 1));
    SHOW(syscall(SYS_set_robust_list, &head, sizeof(head)));
    SHOW(syscall(SYS_get_robust_list, 0, &seen, &size));
    SHOW(seen == &head && size == sizeof(head));
    SHOW(syscall(SYS_get_robust_list, 0, NULL, &size));
}
