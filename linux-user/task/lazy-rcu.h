/*
 * RCU without a thread of its own
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_LAZY_RCU_H
#define LINUX_USER_TASK_LAZY_RCU_H

/* Runs the callbacks that are due. Call where the thread holds no lock. */
void rcu_reclaim(void);

/* Around a fork that runs none of the C library's handlers. */
void rcu_fork_begin(void);
void rcu_fork_end(bool is_child);

#endif
