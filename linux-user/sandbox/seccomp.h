/*
 * Seccomp, on the guest's system calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SANDBOX_SECCOMP_H
#define LINUX_USER_SANDBOX_SECCOMP_H

#include "linux-user/task/call.h"

typedef struct Filter Filter;

/* For seccomp, and for PR_GET_SECCOMP and PR_SET_SECCOMP. */
CallHandler seccomp_call, seccomp_prctl;

/* Judges the thread's system call. If it may not run, its result is set. */
bool seccomp_admits(CPUArchState *env);

/* Call in a new thread or process. TSYNC may have missed it. */
void seccomp_catch_up(GuestTask *task);

/* Of one of this process's threads; NULL if it has none. */
const Filter *seccomp_filter_of(pid_t tid);
int seccomp_mode(const Filter *filter);
int seccomp_count(const Filter *filter);

void seccomp_carry(GPtrArray *command);
void seccomp_restore(void);

#endif
