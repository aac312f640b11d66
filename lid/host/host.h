/*
 * What C cannot say about the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_HOST_HOST_H
#define LID_HOST_HOST_H

#include <ucontext.h>
#include "lid/abi/abi.h"

/*
 * A stopped flow of control. A new one starts as a call of
 * pc(the context that it came from, its own).
 */
typedef struct LidContext {
    void *sp, *pc, *fp;
} LidContext;

/* Calls @function. @args and @results may be the same. */
void lid_host_invoke(void *function, const LidRegs *args, LidRegs *results);

/*
 * Entered by a jump, with a word in the scratch register. They save the
 * arguments, pass the word and that image to a closure's handler or to
 * lid_untyped_callback(), and return the results in the image.
 */
void lid_closure_entry(void);
void lid_untyped_callback_entry(void);

/*
 * Each host also has:
 *
 * lid_host_switch()       Stops in @from and continues @to. It is inline and
 *                         jumps, which keeps return prediction in step.
 * lid_host_write_thunk()  Writes LID_THUNK_SIZE bytes that enter @entry.
 * lid_host_thunk_protection()  What to give mprotect for those.
 * lid_host_redirect()     Makes a signal's context enter @entry.
 * lid_host_next_syscall() The system call that a context is about to make or
 *                         restart, or -1.
 * lid_host_syscall_argument()  All but the first outlast the call.
 * lid_host_got_eintr()    Whether it has just left one with EINTR.
 */
#if defined(__x86_64__)
#include "lid/host/x86_64.h"
#elif defined(__aarch64__)
#include "lid/host/aarch64.h"
#else
#error "qemu-lid runs on AArch64 and x86-64 hosts"
#endif

#endif
