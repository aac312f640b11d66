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

/* The kernel has written to this memory, past its protection. */
void code_was_written(uint64_t start, uint64_t last);

/* Learns of each write to a /proc/PID/mem. */
extern void (*code_memory_observer)(const char *path, uint64_t start,
                                    uint64_t size);

#endif
