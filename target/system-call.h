/*
 * How the translator asks for a system call, which linux-user/ makes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_SYSTEM_CALL_H
#define TARGET_SYSTEM_CALL_H

#include "tcg/tcg-op.h"

/* Clears @is_done for a call that must be made outside cpu_exec(). */
void guest_gen_plain_system_call(TCGv_i32 is_done, vaddr next_pc);

#endif
