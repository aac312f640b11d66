/*
 * Callbacks that never return, or return out of order
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <execinfo.h>
#include <setjmp.h>
#include <ucontext.h>
#include "scenario.h"
extern "C" {
#include "probe.h"
}

enum { ROUNDS = 3000, STACK_SIZE = 1 << 16 };

static jmp_buf target;
static long unwound;

struct Guard {
    ~Guard()
    {
        unwound++;
    }
};

static long jump(long depth)
{
    if (!depth) {
        longjmp(target, 1);
    }
    return depth % 2 ? probe_call(jump, depth - 1)
                     : probe_call_untyped((void *)jump, depth - 1);
}

static void jump_once(void)
{
    if (!setjmp(target)) {
        jump(3);
    }
}

static void by_longjmp(void)
{
    check_flat_memory(jump_once, ROUNDS);
}

static long jump_within(long value)
{
    jump_once();
    return value;
}

/* The outer call must go on after the inner ones are abandoned. */
static void by_longjmp_into_outer_callback(void)
{
    SHOW(probe_call(jump_within, 41));
}

static long throw_from(long depth)
{
    Guard guard;

    if (!depth) {
        throw 7;
    }
    return probe_call(throw_from, depth - 1);
}

static void throw_once(void)
{
    try {
        throw_from(2);
    } catch (int value) {
        CHECK(value == 7);
    }
}

static void by_throw(void)
{
    check_flat_memory(throw_once, ROUNDS / 3);
    SHOW(unwound);
}

static ucontext_t scheduler, coroutines[5];
static char stacks[COUNT(coroutines)][STACK_SIZE];

static long yield(long index)
{
    swapcontext(&coroutines[index], &scheduler);
    return 10 * index;
}

static void coroutine(int index)
{
    SHOW(probe_call(yield, index));
}

static void start_coroutine(int index)
{
    getcontext(&coroutines[index]);
    coroutines[index].uc_stack.ss_sp = stacks[index];
    coroutines[index].uc_stack.ss_size = STACK_SIZE;
    coroutines[index].uc_link = &scheduler;
    makecontext(&coroutines[index], (void (*)(void))coroutine, 1, index);
    swapcontext(&scheduler, &coroutines[index]);
}

static void by_swapcontext(void)
{
    for (int i = 0; i < COUNT(coroutines); i++) {
        start_coroutine(i);
    }
    for (int i = 0; i < COUNT(coroutines); i++) {
        swapcontext(&scheduler, &coroutines[(2 * i + 1) % COUNT(coroutines)]);
    }
}

static void abandon_coroutine(void)
{
    start_coroutine(0);
}

static void by_abandoning_coroutines(void)
{
    check_flat_memory(abandon_coroutine, ROUNDS);
}

static long end_thread(long value)
{
    probe_use_stack(100);
    pthread_exit((void *)value);
}

static void *doomed_thread(void *value)
{
    Guard guard;

    return (void *)probe_call(end_thread, (long)value);
}

static void end_one_thread(void)
{
    CHECK(finish_thread(start_thread(doomed_thread, (void *)9)) == 9);
}

/*
 * QEMU frees threads' memory in batches, so the resident size is noisy. But a
 * host stack that is never taken back is at least 8 MiB of address space.
 */
static void by_pthread_exit(void)
{
    enum { THREADS = 400, KIB_FOR_EACH = 2048 };
    long before = 0;

    for (int i = 0; i < 2 * THREADS; i++) {
        if (i == THREADS) {
            before = memory_in_use().mapped_kib;
        }
        end_one_thread();
    }
    CHECK(memory_in_use().mapped_kib - before < THREADS * KIB_FOR_EACH);
    SHOW(unwound);
}

static void *blocked_thread(void *fd)
{
    Guard guard;

    return (void *)probe_read(*(int *)fd);
}

static void by_cancelling_a_blocked_call(void)
{
    pthread_t thread;
    int ends[2];

    CHECK(!pipe(ends));
    thread = start_thread(blocked_thread, ends);
    usleep(200000);
    pthread_cancel(thread);
    CHECK(finish_thread(thread) == (intptr_t)PTHREAD_CANCELED);
    SHOW(unwound);
}

static void call_while_exiting(void)
{
    SHOW(probe_call(labs, -2));
}

static void exit_in_callback(void)
{
    atexit(call_while_exiting);
    probe_call((ProbeCallback *)exit, 12);
}

static void by_exit(void)
{
    SHOW(in_child(exit_in_callback));
}

static long backtrace_reaches(long address)
{
    void *frames[32];
    int count = backtrace(frames, COUNT(frames));

    while (count && frames[count - 1] != (void *)address) {
        count--;
    }
    return count > 0;
}

static __attribute__((noinline)) void backtrace_from_callback(void)
{
    long caller = (long)__builtin_return_address(0);

    CHECK(probe_call(backtrace_reaches, caller) == 2);
}

int main(int argc, char **argv)
{
    RUN(by_longjmp);
    RUN(by_longjmp_into_outer_callback);
    RUN(by_throw);
    RUN(by_swapcontext);
    RUN(by_abandoning_coroutines);
    RUN(by_pthread_exit);
    RUN(by_cancelling_a_blocked_call);
    RUN(by_exit);
    RUN(backtrace_from_callback);
    return 0;
}
