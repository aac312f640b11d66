/*
 * The fork handlers that libraries' constructors register
 *
 * The host's fork would run them while the emulator holds all its locks, and
 * they may wait for threads that need one. So the emulator runs them itself.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_LIBC_FORK_H
#define LID_LIBC_FORK_H

#include <stdbool.h>

typedef void LidForkHandler(void);

/* This stands in for glibc's, behind pthread_atfork, in the whole process. */
int __register_atfork(LidForkHandler *prepare, LidForkHandler *parent,
                      LidForkHandler *child, void *dso);

/* While set, this thread's pthread_atfork registers here. */
extern __thread bool lid_capturing_fork_handlers;

/* As with the guest's own handlers, vfork runs none. */
void lid_fork_prepare(bool is_vfork);
void lid_fork_done(bool child);

/* Drops the handlers of a library that is being unloaded. */
void lid_fork_forget(void *dso);

#endif
