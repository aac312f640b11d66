/*
 * Usage: PROGRAM ROUNDS [threaded]
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "job.h"

/* Its being there obliges a translator to keep x86's memory ordering. */
static void *idle(void *unused)
{
    for (;;) {
        pause();
    }
    return NULL;
}

int main(int argc, char **argv)
{
    uint64_t answer = 0;
    pthread_t thread;

    if (argc < 2 || (argc > 2 && pthread_create(&thread, NULL, idle, NULL))) {
        return 1;
    }
    for (int round = atoi(argv[1]); round > 0; round--) {
        answer = answer * 31 + run_job(round);
    }
    printf("%" PRIu64 "\n", answer);
    return 0;
}
