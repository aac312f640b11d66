/*
 * Opening the files in /proc whose content must be the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROC_OPEN_H
#define LINUX_USER_PROC_OPEN_H

#include "linux-user/task/call.h"

/* For open, openat and openat2. */
CallHandler proc_open;

#endif
