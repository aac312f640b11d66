/*
 * Full calls from the gate of a region, on an x86-64 host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_NATIVE_CALL_H
#define LINUX_USER_X86_64_NATIVE_CALL_H

#include "lid/object/function.h"
#include "target/gates.h"

void x86_gate_call_fully(CPUX86State *env, LidFunction *function, vaddr pc,
                         GateResume *resume);
void x86_gate_resume(CPUX86State *env, void *unused, vaddr pc,
                     GateResume *resume);

#endif
