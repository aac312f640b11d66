/*
 * A process's name, arguments, environment and auxiliary vector in /proc
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROC_IDENTITY_H
#define LINUX_USER_PROC_IDENTITY_H

#include "linux-user/proc/entry.h"
#include "linux-user/task/call.h"

/* Call once the program is loaded. @name is the one it was executed by. */
void identity_publish(const struct image_info *info, const char *name);

/* Whether the kernel itself now shows the guest's, to everyone. */
bool identity_is_published(void);

/* Otherwise these correct the kernel's @text. They fail unless it needs it. */
bool identity_cmdline(const ProcEntry *entry, GString *text);
bool identity_environ(const ProcEntry *entry, GString *text);
bool identity_auxv(const ProcEntry *entry, GString *text);
bool identity_stat(const ProcEntry *entry, GString *text);

#endif
