/*
 * Gives the program that it is linked into a second thread, which waits.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void *idle(void *unused)
{
    for (;;) {
        pause();
    }
    return NULL;
}

static void __attribute__((constructor)) start_thread(void)
{
    sigset_t all, old;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    if (pthread_create(&thread, NULL, idle, NULL)) {
        abort();
    }
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}
