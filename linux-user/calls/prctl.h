/*
 * The options of prctl that QEMU refuses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CALLS_PRCTL_H
#define LINUX_USER_CALLS_PRCTL_H

#include "linux-user/task/call.h"

CallHandler prctl_call;

#endif
