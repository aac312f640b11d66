/*
 * The first thread's stack, whose size follows RLIMIT_STACK
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_LIMITS_STACK_H
#define LINUX_USER_LIMITS_STACK_H

/* For -s, whose size the stack then keeps. */
void stack_size_is_fixed(void);

/* For the ELF loader: the size to map, and how to map it with its guard. */
abi_ulong stack_first_size(abi_ulong qemus_size);
abi_long stack_map(abi_ulong size, int prot);

void stack_resize(uint64_t limit);

/* Where it lies, with the room that it has to grow. */
bool stack_holds(abi_ulong address);

#endif
