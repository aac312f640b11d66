/*
 * The guest code through which every callback is made
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATES_CALLBACK_STUB_H
#define LINUX_USER_GATES_CALLBACK_STUB_H

#include "linux-user/gates/abi/abi.h"

/* A call of ABI_SCRATCH, in a frame that unwinders step over by ABI_FP. */
extern vaddr callback_stub;

/* The gates that follow it. */
#define CALLBACK_RETURN (callback_stub + ABI_STUB_CALL_SIZE)
#define RESOLVER_RETURN (CALLBACK_RETURN + ABI_STUB_GATE_SIZE)
#define LEAF_RETRY (RESOLVER_RETURN + ABI_STUB_GATE_SIZE)

#endif
