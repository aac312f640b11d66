/*
 * Running the programs that the guest executes under this emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_CHILD_H
#define LINUX_USER_PROCESS_CHILD_H

#include "linux-user/process/program.h"

/* Call once the settings are known. @sysroot is the prefix in force. */
void child_init(const char *sysroot);

/* Hands a stock flag on to children, unless the guest sets its @variable. */
void child_inherit_flag(const char *flag, const char *variable,
                        const char *value);

/* Adds to the command that starts the emulator, where exec alone will not. */
void child_add_launcher_word(const char *word);

/*
 * The guest's execveat; returns -1 and sets errno. @own_path is the guest's
 * program if @request names /proc/self/exe, and otherwise NULL.
 */
int child_exec(ProgramRequest *request, const char *own_path, char **envp);

#endif
