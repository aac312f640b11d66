/*
 * Sends each system call to our handler, or else to QEMU's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CALLS_DISPATCH_H
#define LINUX_USER_CALLS_DISPATCH_H

/* Stands in for do_syscall1(). */
abi_long calls_dispatch(CPUArchState *env, int number, abi_long arg1,
                        abi_long arg2, abi_long arg3, abi_long arg4,
                        abi_long arg5, abi_long arg6, abi_long arg7,
                        abi_long arg8);

#endif
