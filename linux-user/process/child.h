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

/* An exec in progress, with all that it has allocated. */
typedef struct Exec {
    ProgramRequest request;     /* whose strings are the guest's */
    char **envp;                /* as are these */
    char *own_path;             /* the program that a /proc/PID/exe names */
    Program program;
    char *host_path, **command, **host_env;
} Exec;

/* Returns only with an errno. */
int child_exec(Exec *exec);

/* In place of the first program, which another emulator is to run. */
G_NORETURN void child_exec_first(const char *name, char **argv, char **envp);

/* Closes no descriptor, as those may be another process's. Takes NULL. */
void child_exec_free(Exec *exec);

#endif
