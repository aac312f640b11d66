/*
 * clone and clone3, with the flags that QEMU refuses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CLONE_CLONE_H
#define LINUX_USER_CLONE_CLONE_H

#include <linux/sched.h>
#include "linux-user/task/call.h"

/* For clone, clone3, fork and vfork. */
CallHandler clone_call;

/* For exit and exit_group. */
CallHandler clone_exit;

/* For unshare and setns. */
CallHandler clone_change_namespaces;

/* A new process's side of CLONE_CLEAR_SIGHAND. Signals must be blocked. */
void clone_clear_handlers(CPUArchState *env);

#endif
