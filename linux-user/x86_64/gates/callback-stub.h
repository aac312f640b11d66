/*
 * The guest code through which every callback is made
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_CALLBACK_STUB_H
#define LINUX_USER_X86_64_CALLBACK_STUB_H

#include "exec/vaddr.h"

/* "call *%r11", in a frame that unwinders step over by way of %rbp. */
extern vaddr callback_stub;

/* The gates that follow it. */
#define CALLBACK_RETURN (callback_stub + 3)
#define RESOLVER_RETURN (callback_stub + 4)
#define LEAF_RETRY (callback_stub + 5)

#endif
