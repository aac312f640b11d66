/*
 * How the 32-bit emulator hands its guest's children back to ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_WAY_BACK_H
#define LINUX_USER_PROCESS_WAY_BACK_H

/* A host variable: the command, quoted as for a shell. */
#define WAY_BACK "_QEMU_LID_COMMAND"

/* With this carried, the arguments are a path and then a whole argv. */
#define WAY_BACK_KEY "exec"

/*
 * If that is set and @name is a program for it, executes it so. Then it returns
 * true only on failure, with errno set. Any emulator may call this.
 */
bool way_back_exec(int dirfd, const char *name, char **argv, char **envp);

#endif
