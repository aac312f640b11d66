/*
 * The stops of a thread that another guest traces
 *
 * All of these do nothing unless it is traced.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TRACE_TRACEE_H
#define LINUX_USER_TRACE_TRACEE_H

#include <sys/ptrace.h>
#include "linux-user/task/call.h"
#include "linux-user/trace/hooks.h"

/* Returns false if the call is to be skipped. */
bool trace_call_entry(CPUArchState *env);

/* Only if traced. This sets the result, and may leave a restart pending. */
void trace_call_exit(CPUArchState *env, abi_long result);

/* Stops for a PTRACE_EVENT, and returns true, if the tracer wants it. */
bool trace_event(CPUArchState *env, int event, uint64_t message);

/* The host itself stops for PTRACE_EVENT_VFORK, between these two. */
void trace_vfork_begin(CPUArchState *env);
void trace_vfork_end(CPUArchState *env, pid_t child);

/* The state of a new thread or process, which @event tells of. */
Tracee trace_inherit(const Tracee *parent, int event);

/* Around an exec of the emulator, and as the new one starts its guest. */
void trace_carry(GPtrArray *command);
void trace_hold_marks(bool hold);
void trace_restore(CPUArchState *env);

#endif
