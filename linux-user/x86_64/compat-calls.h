/*
 * The 32-bit system calls that a 64-bit program makes with int $0x80
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_COMPAT_CALLS_H
#define LINUX_USER_X86_64_COMPAT_CALLS_H

#include <linux/seccomp.h>

abi_long compat_call(CPUX86State *env, const struct seccomp_data *call);

#endif
