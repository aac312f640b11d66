/*
 * A child with a copy of this process's memory, whatever its other flags
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CLONE_FORK_H
#define LINUX_USER_CLONE_FORK_H

#include <linux/sched.h>
#include "linux-user/task/call.h"

/* Machines differ on the order of clone's last arguments. */
#ifdef TARGET_CLONE_BACKWARDS
enum { CLONE_ARGUMENT_TLS = 3, CLONE_ARGUMENT_CHILD_TID };
#else
enum { CLONE_ARGUMENT_CHILD_TID = 3, CLONE_ARGUMENT_TLS };
#endif

/* @args has the top of the stack, and the guest's signal and pointers. */
abi_long fork_clone(CPUArchState *env, const struct clone_args *args);

/* The host's part of that, between fork_start() and fork_end(). */
pid_t fork_host(void);

/* QEMU's own clone, with the stack, IDs and TLS of @args. */
abi_long fork_call_qemu(CPUArchState *env, uint64_t flags,
                        const struct clone_args *args);

#endif
