/*
 * Where QEMU's handling of signals meets ptrace
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TRACE_HOOKS_H
#define LINUX_USER_TRACE_HOOKS_H

/*
 * First in the host's handler. Returns the signal that a tracer's mark stands
 * for, and corrects @info; or else @host_sig.
 */
int trace_unmark_signal(int host_sig, siginfo_t *info);

/* The signal-delivery-stop. Returns the signal to deliver, or 0. */
int trace_signal(CPUArchState *env, int sig, target_siginfo_t *info);

/* Before a handler's frame is made. */
void trace_enter_handler(CPUArchState *env,
                         const struct target_sigaction *action);

/* Before guest code runs again, once no signal is pending. */
void trace_resume_guest(CPUArchState *env);

/* As a signal kills the guest, and as the emulator sends it to itself. */
void trace_fatal_signal(CPUArchState *env, int sig);
void trace_raise(int host_sig);

#endif
