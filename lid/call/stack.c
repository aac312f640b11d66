/*
 * The pool of host stacks
 *
 * Nothing tells us when the guest leaves a callback by longjmp or a throw. But
 * the guest soon reuses that part of its stack, which destroys the call's
 * ticket. Coroutines that copy their stacks away destroy tickets only for a
 * while, so a stack is taken back when two sweeps in a row miss its ticket.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include "lid/call/stack.h"

#define MIN_STACK_SIZE (8 << 20)
#define MAX_STACK_SIZE (256 << 20)
#define MAX_STACKS 10000
#define MIN_SWEEP_INTERVAL 64

static GPtrArray *stacks;       /* of LidCall, which is at the top of each */
static LidCall *free_stacks;
static unsigned taken_since_sweep;
static size_t stack_size;
static pthread_key_t thread_exit;

static void rewind_stack(LidCall *call)
{
    call->context = (LidContext) {
        .sp = (char *)call - 16 - LID_HOST_RETURN_ADDRESS_SIZE,
        .pc = lid_call_main,
    };
}

static LidCall *map_stack(void)
{
    size_t guard = lid_emulator.page_size;
    struct rlimit limit;
    LidCall *call;
    char *base;

    if (!stack_size) {
        getrlimit(RLIMIT_STACK, &limit);
        stack_size = CLAMP(limit.rlim_cur, MIN_STACK_SIZE, MAX_STACK_SIZE) &
                     -guard;
    }
    if (stacks->len == MAX_STACKS) {
        lid_fatal("more than %d native calls are in progress at once: "
                  "callbacks nest too deeply", MAX_STACKS);
    }
    base = mmap(NULL, stack_size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (base == MAP_FAILED || mprotect(base, guard, PROT_NONE)) {
        lid_fatal("no stack for a native call: %s", g_strerror(errno));
    }
    madvise(base, stack_size, MADV_NOHUGEPAGE);

    call = (LidCall *)((uintptr_t)(base + stack_size - sizeof(*call)) & -64);
    rewind_stack(call);
    g_ptr_array_add(stacks, call);
    return call;
}

bool lid_stack_holds(const LidCall *call, uintptr_t sp)
{
    return (uintptr_t)call - sp < stack_size;
}

static bool ticket_is_lost(LidCall *call, uint64_t serial)
{
    const LidTicket *ticket = call->ticket;

    return !lid_emulator.is_readable((uintptr_t)ticket, sizeof(*ticket)) ||
           ticket->call != call || ticket->serial != serial;
}

static void sweep(void)
{
    for (guint i = 0; i < stacks->len; i++) {
        LidCall *call = stacks->pdata[i];
        uint64_t serial = __atomic_load_n(&call->waiting_serial,
                                          __ATOMIC_ACQUIRE);

        if (!serial || !ticket_is_lost(call, serial)) {
            continue;
        }
        if (call->doomed_serial != serial) {
            call->doomed_serial = serial;
        } else if (__sync_bool_compare_and_swap(&call->waiting_serial,
                                                serial, 0)) {
            rewind_stack(call);
            lid_stack_give(call);
        }
    }
    taken_since_sweep = 0;
}

static void return_spares(void *thread)
{
    while (((LidThread *)thread)->spare) {
        lid_stack_give(lid_call_new(thread, NULL));
    }
}

LidCall *lid_stack_take(void)
{
    LID_LOCK_GUARD();
    LidCall *call;

    if (!stacks) {
        stacks = g_ptr_array_new();
        pthread_key_create(&thread_exit, return_spares);
    }
    pthread_setspecific(thread_exit, &lid_thread);
    if (!free_stacks &&
        taken_since_sweep >= MAX(MIN_SWEEP_INTERVAL, stacks->len / 4)) {
        sweep();
    }
    taken_since_sweep++;
    call = free_stacks ?: map_stack();
    free_stacks = call == free_stacks ? call->next_free : NULL;
    return call;
}

void lid_stack_give(LidCall *call)
{
    LID_LOCK_GUARD();

    call->next_free = free_stacks;
    free_stacks = call;
}
