/*
 * System calls that QEMU lacks, and that the host can take almost as they are
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CALLS_PLAIN_H
#define LINUX_USER_CALLS_PLAIN_H

#include "linux-user/task/call.h"

/* Returns NULL unless @number is such a call. */
CallHandler *plain_handler(int number);

CallHandler plain_process_memory, plain_epoll_pwait2, plain_mq_notify;

#endif
