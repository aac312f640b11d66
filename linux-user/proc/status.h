/*
 * The lines of /proc/PID/status and limits that only the emulator knows
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROC_STATUS_H
#define LINUX_USER_PROC_STATUS_H

#include "linux-user/proc/entry.h"

/* These correct the kernel's @text. They fail unless it needs it. */
bool status_correct(const ProcEntry *entry, GString *text);
bool status_correct_limits(const ProcEntry *entry, GString *text);

#endif
