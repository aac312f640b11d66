/*
 * State that Linux keeps over an exec, and that we pass in -carry flags
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_CARRIED_H
#define LINUX_USER_TASK_CARRIED_H

/* Before the exec: appends a flag to the new emulator's command. */
void G_GNUC_PRINTF(3, 4)
carried_add(GPtrArray *command, const char *key, const char *format, ...);

/* After it: the flag's handler, and each value for @key in turn, then NULL. */
void carried_note(const char *argument);
bool carried_has(const char *key);
const char *carried_take(const char *key);

#endif
