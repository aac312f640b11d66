/*
 * Landlock, which the host's kernel enforces on the whole emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SANDBOX_LANDLOCK_H
#define LINUX_USER_SANDBOX_LANDLOCK_H

#include "linux-user/task/call.h"

CallHandler landlock_create_ruleset, landlock_add_rule, landlock_restrict_self;

/* Whether any thread of this process, or of an ancestor, has a ruleset. */
bool landlock_is_in_force(void);

void landlock_carry(GPtrArray *command);
void landlock_restore(void);

#endif
