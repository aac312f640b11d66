/*
 * Moving a call's arguments and results from one ABI to the other
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_MARSHAL_H
#define LID_CALL_MARSHAL_H

#include "lid/plan/plan.h"
#include "lid/plan/varargs.h"

typedef enum LidSide { LID_GUEST, LID_HOST } LidSide;

/*
 * These call @target, which is on @side, with the arguments that the other
 * side left in @regs, and put the results there.
 */
void lid_marshal(const LidPlan *plan, LidSide side, uintptr_t target,
                 LidRegs *regs);

/* @target takes the variadic arguments as a va_list. */
void lid_marshal_via(const LidPlan *plan, void *target, LidRegs *regs);

/* Right for 32- and 64-bit scalars, with at most eight floats among them. */
void lid_marshal_untyped(LidSide side, uintptr_t target, LidRegs *regs);

/* Returns a scalar argument, extended to 64 bits. */
uint64_t lid_guest_argument(const LidPlan *plan, LidRegs *regs, unsigned index);

#endif
