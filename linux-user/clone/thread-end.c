/*
 * Ends a thread by returning from it
 *
 * pthread_exit() would load libgcc_s. That takes file descriptors behind the
 * guest's back, when the thread has already been joined.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/cpu_loop.h"
#include "linux-user/clone/thread.h"

/* NULL in the first thread, and in those that native libraries start. */
static __thread sigjmp_buf *way_out;

void thread_run(CPUArchState *env)
{
    sigjmp_buf here;

    if (!sigsetjmp(here, false)) {
        way_out = &here;
        cpu_loop(env);
    }
    way_out = NULL;
}

void thread_end(void)
{
    if (way_out) {
        siglongjmp(*way_out, 1);
    }
    pthread_exit(NULL);
}
