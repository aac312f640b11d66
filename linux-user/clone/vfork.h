/*
 * What programs need of vfork, on top of QEMU's fork
 *
 * The parent waits until the child execs or exits. If it exits, the parent
 * sees what the child wrote to the nearest stack frames, which is how
 * posix_spawn learns why an exec failed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CLONE_VFORK_H
#define LINUX_USER_CLONE_VFORK_H

/* Forks, between fork_start() and fork_end(). @flags are the guest's. */
pid_t vfork_fork(CPUArchState *env, unsigned int flags);

/* In both processes, after fork_end(). This is where the parent waits. */
void vfork_end(pid_t pid);

/* In any process that is about to exit. */
void vfork_exit(void);

#endif
