/*
 * A library that has the kernel write to its caller's memory, or waits for ever
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef SYSCALLS_H
#define SYSCALLS_H

#include <stddef.h>

/* Returns the result of the named function, or -errno. */
long syscalls_fill(const char *function, void *buffer, size_t size);
void syscalls_wait(const char *function);

#endif
