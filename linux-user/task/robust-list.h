/*
 * Robust futexes, whose waiters learn that the owner has died
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_ROBUST_LIST_H
#define LINUX_USER_TASK_ROBUST_LIST_H

#include "linux-user/task/call.h"

CallHandler robust_list_set, robust_list_get;

/* Call as a thread ends, before it can be joined. */
void robust_list_release(GuestTask *task);

#endif
