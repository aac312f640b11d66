/*
 * How the 32-bit emulator hands its guest's children back to ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_WAY_BACK_H
#define LINUX_USER_PROCESS_WAY_BACK_H

/* A host variable: the command, quoted as for a shell. */
#define WAY_BACK "_QEMU_LID_COMMAND"

/*
 * If that is set and @path is a program for it, executes it so. Then it returns
 * true only on failure, with errno set. Any emulator may call this.
 */
bool way_back_exec(int dirfd, const char *path, char **argv, char **envp);

#endif
