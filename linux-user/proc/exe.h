/*
 * /proc/PID/exe, which is the guest's program rather than the emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROC_EXE_H
#define LINUX_USER_PROC_EXE_H

#include "linux-user/task/call.h"

/* If @path is an emulated process's link, returns a path to its program. */
char *proc_exe_follow(int dirfd, const char *path);

CallHandler proc_exe_readlink, proc_exe_stat;

#endif
