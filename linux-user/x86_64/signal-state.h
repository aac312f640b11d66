/*
 * The machine state that Linux gives a signal handler
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_SIGNAL_STATE_H
#define LINUX_USER_X86_64_SIGNAL_STATE_H

#include "cpu.h"

/* Call with each result of cpu_exec(). */
void x86_signal_note_exit(int reason);

/* What the handler's context shows. */
int x86_signal_trap_number(void);
target_ulong x86_signal_saved_flags(CPUX86State *env);

/* Call once the frame holds the old state. */
void x86_signal_enter_handler(CPUX86State *env);

/* Also what a return does if its frame has no such state. */
void x86_signal_reset_fp_state(CPUX86State *env);

#endif
