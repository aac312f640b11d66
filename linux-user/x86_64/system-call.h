/*
 * The x86-64 guest's way into a system call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_SYSTEM_CALL_H
#define LINUX_USER_X86_64_SYSTEM_CALL_H

/* For the syscall instruction, or if @is_compat for int $0x80. */
void x86_system_call(CPUX86State *env, bool is_compat);

#endif
