/*
 * What our translators add to the CPU's state
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_NATIVE_STATE_H
#define TARGET_I386_NATIVE_STATE_H

#include "target/native-state.h"

/* Flags that an instruction set while it kept the others. See flags.h. */
typedef struct X86FlagPart {
    uint64_t value, kind;
} X86FlagPart;

#endif
