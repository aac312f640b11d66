/*
 * Native calls, each on a host stack of its own
 *
 * The emulator starts a call and gets control back when it returns, or when it
 * needs the guest: for a callback, or to take a signal. The emulator later
 * resumes it, or never does if the guest leaves by longjmp. So there is one CPU
 * loop, and calls may end in any order and on any thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_CALL_H
#define LID_CALL_CALL_H

#include "lid/emulator.h"
#include "lid/host/host.h"

typedef enum LidEvent {
    LID_RETURNED,
    LID_CALLING_BACK,
    LID_INTERRUPTED,
} LidEvent;

typedef struct LidThread {
    struct LidCall *current;    /* set while its native code runs */
    LidContext emulator;
    struct LidCall *spare;
    unsigned spares;
    int *host_errno, *guest_errno;
    uintptr_t guest_self;       /* the guest's pthread_t */
} LidThread;

typedef struct LidCall {
    LidRegs regs;               /* the guest's arguments, then the results */
    LidFunction *function;
    LidEvent event;
    LidThread *thread;          /* may change whenever the call stops */
    LidContext context;

    /* A callback, whose results the emulator stores before it resumes. */
    uintptr_t target;
    uintptr_t slot;             /* the GOT slot that @target was in, if any */
    const LidRegs *callback_args;
    LidRegs *callback_results;

    /* While stopped: where the guest's stack names it (see stack.c). */
    const struct LidTicket *ticket;
    uint64_t serial;
    uint64_t waiting_serial, doomed_serial;

    struct LidCall *next_free;
} LidCall;

extern __thread LidThread lid_thread;

/* The first function on every stack. */
G_NORETURN void lid_call_main(LidContext *emulator, LidContext *own);

/* Starts or resumes a call. */
static inline __attribute__((always_inline))
LidEvent lid_call_run(LidThread *thread, LidCall *call)
{
    call->thread = thread;
    lid_host_switch(&thread->emulator, &call->context);
    return call->event;
}

/* On the call's own stack: waits until the emulator resumes it. */
static inline __attribute__((always_inline))
void lid_call_stop(LidCall *call, LidEvent event)
{
    call->event = event;
    lid_host_switch(&call->context, &call->thread->emulator);
}

/* The library whose full call this thread is in, or NULL. Signal-safe. */
const char *lid_current_soname(void);

/* The module of that library, or NULL. */
struct LidModule *lid_current_module(void);

/* Returns the call that this thread is in; without one, that is fatal. */
LidCall *lid_call_required(void);

/* Calls guest code from within a call. @args and @results may be the same. */
static inline __attribute__((always_inline))
void lid_call_guest(uintptr_t target, const LidRegs *args, LidRegs *results)
{
    LidCall *call = lid_thread.current ?: lid_call_required();

    call->target = target;
    call->callback_args = args;
    call->callback_results = results;
    *call->thread->guest_errno = *call->thread->host_errno;
    lid_call_stop(call, LID_CALLING_BACK);
    *call->thread->host_errno = *call->thread->guest_errno;
}

/* Calls a function of the guest's C library with integer arguments. */
#define lid_call_guest_libc(name, ...) ({                                   \
        static uintptr_t address_;                                          \
        lid_call_by_name(name, &address_,                                   \
                         &(LidRegs) { .gpr = { __VA_ARGS__ } });            \
    })
uint64_t lid_call_by_name(const char *name, uintptr_t *address, LidRegs *regs);

#endif
