/*
 * The guest's execve and execveat
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_EXEC_H
#define LINUX_USER_PROCESS_EXEC_H

#include "linux-user/task/call.h"

CallHandler exec_call;

#endif
