/*
 * Runs the guest's C library function in place of the host's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SANDBOX_LIBC_FUNCTIONS_H
#define LINUX_USER_SANDBOX_LIBC_FUNCTIONS_H

#include "lid/call/closure.h"

/* It makes no system call, other than to allocate or to wait for a lock. */
bool libc_function_is_harmless(const char *name);

/* Its arguments differ between the two, and we do not convert them. */
bool libc_function_differs(const char *name);

/* The handler of a closure, and its data. @name must last. */
void libc_function_run(const LidClosure *closure, LidRegs *regs);
void *libc_function_new(const char *name);

#endif
