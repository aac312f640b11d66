/*
 * Arguments that no prototype names
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_PLAN_VARARGS_H
#define LID_PLAN_VARARGS_H

#include "lid/abi/abi.h"

/* How many stack slots go along when nothing says what is on the stack. */
#define LID_STACK_WINDOW 32

/* How many do in a va_list that must be copied, if its format names them. */
#define LID_FORMAT_WINDOW 256

typedef struct LidVaRoom {
    LidVaList list;
    uint64_t stack[LID_MAX_GPRS + LID_FORMAT_WINDOW];
} LidVaRoom;

/* Collects what follows the named arguments, which end at @named. */
void lid_varargs_after(const LidAbi *abi, const LidRegs *regs, LidCursor named,
                       LidVarargs *rest);

/*
 * Adds @rest to a call's arguments. With a printf @format they are exactly
 * those that it names; without, the registers and a window of the stack.
 */
void lid_varargs_push(const LidAbi *abi, LidRegs *args, LidCursor *cursor,
                      const LidVarargs *rest, const char *format);
size_t lid_varargs_max_slots(const char *format);

void lid_push_integer(const LidAbi *abi, LidRegs *args, LidCursor *cursor,
                      uint64_t value);

/*
 * A library's static functions have no name that a LID could type, yet some
 * take a va_list. Converts the first among the guest's untyped arguments.
 */
void lid_va_list_recognise(LidVarargs *args, LidVaRoom *room);

/* Returns @address if a string is there, and else NULL. */
const char *lid_format_at(uintptr_t address);

/* The ABIs differ in how they pass one, and in its bits. */
bool lid_format_has_long_double(const char *format);

/*
 * These return a va_list as an argument: in both ABIs, a pointer to it.
 * @format may be NULL, or no format at all.
 */
uintptr_t lid_va_list_new(const LidAbi *abi, const LidVarargs *rest,
                          const char *format, LidVaRoom *room);
uintptr_t lid_va_list_convert(const LidAbi *from, uintptr_t list,
                              const LidAbi *to, const char *format,
                              LidVaRoom *room);

#endif
