/*
 * A program for debuggers and sanitizers to look at
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static __attribute__((noipa)) long inner(long depth)
{
    return depth + !malloc(24);
}

static __attribute__((noipa)) void *outer(void *depth)
{
    return (void *)inner((long)depth + 1);
}

int main(void)
{
    pthread_t thread;
    void *result;

    pthread_create(&thread, NULL, outer, (void *)41);
    pthread_join(thread, &result);
    return close((long)result) == 0;
}
