/*
 * No RCU thread until there is a second reader
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_START_LAZY_RCU_H
#define LINUX_USER_START_LAZY_RCU_H

/* Runs pending callbacks.  The caller holds no pointer that RCU protects. */
void rcu_reclaim_if_alone(void);

#endif
