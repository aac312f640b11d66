/*
 * Where a guest has its arguments, results and frames at a gate
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATES_ABI_ABI_H
#define LINUX_USER_GATES_ABI_ABI_H

#include "cpu.h"
#include "lid/abi/regs.h"
#include "target/gates.h"

/*
 * Each guest's header has the same names:
 *
 * ABI_SP, ABI_FP, ABI_RESULT    numbers of registers
 * ABI_SCRATCH                   one that is free at a call
 * ABI_MMU_INDEX                 for the loads and stores of gates
 * ABI_POINTER_TAG               the bits that the guest ignores in an address
 * ABI_STUB_CODE                 a call of ABI_SCRATCH, and room for three gates
 * ABI_STUB_{CALL,GATE}_SIZE     the bytes of each
 * ABI_STUB_UNWINDING            the rest of a CIE, for a frame at ABI_FP
 * AbiFrameRecord                what ABI_FP points to
 * abi_*()                       the functions
 */
#ifdef TARGET_AARCH64
#include "linux-user/gates/abi/aarch64.h"
#else
#include "linux-user/gates/abi/x86_64.h"
#endif

#endif
