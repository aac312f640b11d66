/*
 * Code that changes through a descriptor: a library's file, or /proc/self/mem
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CODE_FILE_WRITES_H
#define LINUX_USER_CODE_FILE_WRITES_H

#include "user/abitypes.h"

/* Takes and returns the result of the guest's open(). */
int code_file_opened(int fd, int flags);

/* Call after each system call, with its first and fourth arguments. */
void code_after_syscall(int number, int fd, abi_long offset, abi_long result);

#endif
