/*
 * io_uring
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_URING_H
#define LINUX_USER_IO_URING_H

#include "linux-user/task/call.h"

CallHandler uring_setup, uring_enter, uring_register;

/* Takes and returns the result of the guest's mmap, which may be of a ring. */
abi_long uring_mapped(const Call *call, abi_long address);

#endif
