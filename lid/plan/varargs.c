/*
 * Arguments that no prototype names
 *
 * Both ABIs put integers and floats in separate registers, and what is left
 * over in 8-byte stack slots, in order. So no types are needed, as long as the
 * two sides would put the same arguments on the stack.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/emulator.h"
#include "lid/host/host.h"
#include "lid/plan/varargs.h"

/* No host has smaller pages. */
#define MIN_PAGE_SIZE 4096

void lid_varargs_after(const LidAbi *abi, const LidRegs *regs, LidCursor named,
                       LidVarargs *rest)
{
    rest->gprs = abi->gprs - named.gprs;
    rest->fprs = LID_FPRS - named.fprs;
    memcpy(rest->gpr, &regs->gpr[named.gprs], rest->gprs * 8);
    memcpy(rest->fpr, &regs->fpr[named.fprs], rest->fprs * 8);
    rest->stack = regs->stack + named.slots;
}

void lid_push_integer(const LidAbi *abi, LidRegs *args, LidCursor *cursor,
                      uint64_t value)
{
    if (cursor->gprs < abi->gprs) {
        args->gpr[cursor->gprs++] = value;
    } else {
        args->stack[cursor->slots++] = value;
    }
}

static void push_float(LidRegs *args, LidCursor *cursor, uint64_t value)
{
    if (cursor->fprs < LID_FPRS) {
        args->fpr[cursor->fprs++] = value;
    } else {
        args->stack[cursor->slots++] = value;
    }
}

/* A stack may end within the window. */
static size_t window_at(const uint64_t *stack, size_t slots)
{
    uintptr_t start = (uintptr_t)stack;
    size_t size = slots * 8;
    size_t on_this_page = -start % MIN_PAGE_SIZE;

    return (on_this_page >= size || lid_emulator.is_readable(start, size) ?
            size : on_this_page) / 8;
}

typedef enum Argument { NO_MORE, INTEGER, FLOAT, LONG_DOUBLE } Argument;

typedef struct Format {
    const char *next;
    bool converting;
} Format;

static Argument next_argument(Format *format)
{
    while (format->next && *format->next) {
        const char *p = format->next++;

        if (*p == '%') {
            format->converting = !format->converting;
        } else if (format->converting &&
                   !strchr("#'!+,-. 0123456789hjltL", *p) &&
                   !(*p == 'z' && p[1] && strchr("diouxX", p[1]))) {
            format->converting = *p == '*';
            return !strchr("aAeEfFgG", *p) ? INTEGER :
                   p[-1] == 'L' ? LONG_DOUBLE : FLOAT;
        }
    }
    return NO_MORE;
}

const char *lid_format_at(uintptr_t address)
{
    for (uintptr_t at = address; at && lid_emulator.is_readable(at, 1);) {
        size_t size = MIN_PAGE_SIZE - at % MIN_PAGE_SIZE;

        if (memchr((void *)at, 0, size)) {
            return (const char *)address;
        }
        at += size;
    }
    return NULL;
}

bool lid_format_has_long_double(const char *text)
{
    Format format = { text && strchr(text, 'L') ? text : NULL };
    Argument each;

    do {
        each = next_argument(&format);
    } while (each && each != LONG_DOUBLE);
    return each;
}

static void push_formatted(const LidAbi *abi, LidRegs *args, LidCursor *cursor,
                           const LidVarargs *rest, const char *text)
{
    const uint64_t *stack = rest->stack;
    unsigned gprs = 0, fprs = 0;
    Format format = { text };

    for (Argument each; (each = next_argument(&format));) {
        if (each == FLOAT) {
            push_float(args, cursor,
                       fprs < rest->fprs ? rest->fpr[fprs++] : *stack++);
        } else {
            lid_push_integer(abi, args, cursor,
                             gprs < rest->gprs ? rest->gpr[gprs++] : *stack++);
        }
    }
}

size_t lid_varargs_max_slots(const char *format)
{
    size_t slots = LID_MAX_GPRS + LID_FPRS + LID_STACK_WINDOW;

    for (const char *p = format; p && *p; p++) {
        slots += *p == '%' || *p == '*';
    }
    return slots;
}

void lid_varargs_push(const LidAbi *abi, LidRegs *args, LidCursor *cursor,
                      const LidVarargs *rest, const char *format)
{
    if (format) {
        push_formatted(abi, args, cursor, rest, format);
        return;
    }
    for (unsigned i = 0; i < rest->fprs && cursor->fprs < LID_FPRS; i++) {
        push_float(args, cursor, rest->fpr[i]);
    }
    for (unsigned i = 0; i < rest->gprs; i++) {
        lid_push_integer(abi, args, cursor, rest->gpr[i]);
    }
    for (size_t i = 0, slots = window_at(rest->stack, LID_STACK_WINDOW);
         i < slots; i++) {
        lid_push_integer(abi, args, cursor, rest->stack[i]);
    }
}

/*
 * Puts the integers from @first on among the stack's arguments. They come
 * first, unless the format shows that floats ran out of registers before.
 */
static void spill(const LidVarargs *rest, unsigned first, const char *text,
                  uint64_t *to)
{
    size_t wanted = text ? lid_varargs_max_slots(text) : LID_STACK_WINDOW;
    size_t slots = window_at(rest->stack, MIN(wanted, LID_FORMAT_WINDOW));
    unsigned integers = 0, floats = 0, taken = 0;
    Format format = { text };

    while (integers < rest->gprs) {
        if (next_argument(&format) != FLOAT) {
            if (integers++ >= first) {
                *to++ = rest->gpr[integers - 1];
            }
        } else if (floats++ >= rest->fprs && taken < slots) {
            *to++ = rest->stack[taken++];
        }
    }
    memcpy(to, rest->stack + taken, (slots - taken) * 8);
}

uintptr_t lid_va_list_new(const LidAbi *abi, const LidVarargs *rest,
                          const char *format, LidVaRoom *room)
{
    LidVarargs fitted = *rest;

    if (rest->gprs > abi->gprs) {
        fitted.gprs = abi->gprs;
        fitted.stack = room->stack;
        spill(rest, abi->gprs, format, room->stack);
    }
    abi->write_va_list(&room->list, &fitted);
    return (uintptr_t)&room->list;
}

uintptr_t lid_va_list_convert(const LidAbi *from, uintptr_t list,
                              const LidAbi *to, const char *format,
                              LidVaRoom *room)
{
    LidVarargs rest;

    from->read_va_list((void *)list, &rest);
    return lid_va_list_new(to, &rest, format, room);
}

void lid_va_list_recognise(LidVarargs *args, LidVaRoom *room)
{
    const LidAbi *guest = lid_emulator.guest_abi;

    for (unsigned i = 0; guest != &lid_host_abi && i < args->gprs; i++) {
        uintptr_t list = args->gpr[i];

        if (list - (uintptr_t)args->stack < LID_NEAR_STACK && !(list % 8) &&
            lid_emulator.is_readable(list, 32) &&
            guest->is_va_list((void *)list, args->stack)) {
            args->gpr[i] = lid_va_list_convert(guest, list, &lid_host_abi,
                                               NULL, room);
            return;
        }
    }
}
