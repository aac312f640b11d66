/*
 * QEMU's own system calls, which a patch makes visible
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_QEMU_CALLS_H
#define LINUX_USER_TASK_QEMU_CALLS_H

abi_long do_syscall1(CPUArchState *env, int num, abi_long arg1, abi_long arg2,
                     abi_long arg3, abi_long arg4, abi_long arg5, abi_long arg6,
                     abi_long arg7, abi_long arg8);

#endif
