/*
 * A child process that shares this one's memory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CLONE_BORROW_H
#define LINUX_USER_CLONE_BORROW_H

#include <linux/sched.h>
#include "linux-user/task/call.h"

bool borrow_is_possible(const struct clone_args *args);

/*
 * Lends the calling thread's place to the child, until that executes or exits.
 * @started, unless NULL, gets the result as soon as it is known.
 */
abi_long borrow_clone(CPUArchState *env, const struct clone_args *args,
                      void (*started)(void *opaque, abi_long result),
                      void *opaque);

#endif
