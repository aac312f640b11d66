/*
 * Signals and faults while native code runs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_NATIVE_SIGNAL_H
#define LINUX_USER_PASSTHROUGH_NATIVE_SIGNAL_H

/* First in the host's handler. Returns true if that has nothing left to do. */
bool native_signal_intercept(int host_sig, siginfo_t *info, void *context);

/* Last in it: a signal is pending, so stops a native call if that is safe. */
void native_signal_deliver(void *context);

/* Keeps trying to do that, on a timer, or stops trying. */
void native_signal_retry(void);
void native_signal_cancel_retry(void);

/* Leaves for the CPU loop, with the fault that stopped the call, if any. */
G_NORETURN void native_signal_raise(CPUState *cpu);

#endif
