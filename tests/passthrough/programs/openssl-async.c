/*
 * Runs an OpenSSL job, which pauses if PAUSE is defined
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/async.h>
#include "scenario.h"

static int job(void *unused)
{
    puts("started");
#ifdef PAUSE
    SHOW(ASYNC_pause_job());
#endif
    return 7;
}

int main(void)
{
    ASYNC_WAIT_CTX *context = ASYNC_WAIT_CTX_new();
    ASYNC_JOB *running = NULL;
    int result = 0;

    do {
        SHOW(ASYNC_start_job(&running, context, &result, job, NULL, 0));
    } while (running);
    SHOW(result);
    return 0;
}
