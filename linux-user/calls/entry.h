/*
 * The guest's way into a system call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CALLS_ENTRY_H
#define LINUX_USER_CALLS_ENTRY_H

/*
 * Makes the call that the registers ask for, in the 32-bit ABI if @is_compat.
 * Returns false unless all that is left is to go on at the next instruction.
 */
bool calls_enter(CPUArchState *env, bool is_compat);

#endif
