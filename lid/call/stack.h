/*
 * The pool of host stacks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_STACK_H
#define LID_CALL_STACK_H

#include "lid/call/call.h"

#define LID_SPARES_PER_THREAD 4

/* Kept on the guest's stack while a call is stopped. */
typedef struct LidTicket {
    LidCall *call;
    uint64_t serial;
} LidTicket;

LidCall *lid_stack_take(void);
void lid_stack_give(LidCall *call);
bool lid_stack_holds(const LidCall *call, uintptr_t sp);

static inline LidCall *lid_call_new(LidThread *thread, LidFunction *function)
{
    LidCall *call = thread->spare;

    if (G_LIKELY(call)) {
        thread->spare = call->next_free;
        thread->spares--;
    } else {
        call = lid_stack_take();
    }
    call->function = function;
    return call;
}

static inline void lid_call_free(LidThread *thread, LidCall *call)
{
    if (G_LIKELY(thread->spares < LID_SPARES_PER_THREAD)) {
        call->next_free = thread->spare;
        thread->spare = call;
        thread->spares++;
    } else {
        lid_stack_give(call);
    }
}

static inline void lid_ticket_write(LidTicket *ticket, LidCall *call)
{
    *ticket = (LidTicket) { call, ++call->serial };
    call->ticket = ticket;
    __atomic_store_n(&call->waiting_serial, call->serial, __ATOMIC_RELEASE);
}

/*
 * Returns the stopped call, or NULL if it was given up. Another thread's sweep
 * may be claiming it just now; a thread that is @alone saves itself the atomic.
 */
static inline LidCall *lid_ticket_redeem(const LidTicket *ticket, bool alone)
{
    LidCall *call = ticket->call;
    uint64_t serial = ticket->serial;

    if (G_UNLIKELY(!call || call->waiting_serial != serial)) {
        return NULL;
    }
    if (alone) {
        call->waiting_serial = 0;
        return call;
    }
    return __atomic_compare_exchange_n(&call->waiting_serial, &serial, 0, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) ?
           call : NULL;
}

#endif
