/*
 * Puts native libraries' system calls under the guest's seccomp filter
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SANDBOX_NATIVE_CALLS_H
#define LINUX_USER_SANDBOX_NATIVE_CALLS_H

/* Returns NULL, or else why that cannot be done, to follow "while". */
char *native_calls_confine(void);

#endif
