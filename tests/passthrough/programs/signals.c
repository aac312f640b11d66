/*
 * Signals arrive while a library is busy or blocked
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <sys/time.h>
#include "probe.h"
#include "scenario.h"

static int state, ends[2];
static _Atomic int handled;
static sigjmp_buf target;
static pthread_t handler_thread;
static char *handler_stack;

static void set_ticks(int microseconds)
{
    const struct itimerval timer = { { 0, microseconds }, { 0, microseconds } };

    setitimer(ITIMER_REAL, &timer, NULL);
}

static bool spinning(void)
{
    return __atomic_load_n(&state, __ATOMIC_SEQ_CST) == 1;
}

static void count(int number, siginfo_t *info, void *context)
{
    handled++;
}

static void stop_spinning(int number, siginfo_t *info, void *context)
{
    handler_thread = pthread_self();
    handler_stack = __builtin_frame_address(0);
    __atomic_store_n(&state, probe_call(labs, -1), __ATOMIC_SEQ_CST);
}

static void handler_calls_library_during_long_call(void)
{
    static char stack[1 << 16];
    const stack_t alternate = { .ss_sp = stack, .ss_size = sizeof(stack) };

    sigaltstack(&alternate, NULL);
    handle(SIGALRM, stop_spinning, SA_ONSTACK);
    set_ticks(20000);
    probe_spin(&state);
    set_ticks(0);
    CHECK(handler_stack > stack && handler_stack < stack + sizeof(stack));
}

static void *spin(void *unused)
{
    probe_spin(&state);
    return NULL;
}

static void signal_for_one_thread(void)
{
    pthread_t thread = start_thread(spin, NULL);

    handle(SIGUSR1, stop_spinning, 0);
    while (!spinning()) {
        usleep(1000);
    }
    pthread_kill(thread, SIGUSR1);
    finish_thread(thread);
    CHECK(pthread_equal(handler_thread, thread));
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    if (spinning()) {
        state = 0;
        siglongjmp(target, 1);
    }
}

static void handler_jumps_out_of_long_call(void)
{
    handle(SIGALRM, jump_out, 0);
    set_ticks(5000);
    for (int i = 0; i < 10; i++) {
        if (!sigsetjmp(target, true)) {
            probe_spin(&state);
            CHECK(false);
        }
    }
    set_ticks(0);
    SHOW(probe_call(labs, -4));
}

static void blocked_call_is_interrupted(void)
{
    handled = 0;
    handle(SIGALRM, count, 0);
    set_ticks(20000);
    CHECK(probe_read(ends[0]) == -1 && errno == EINTR && handled);
    set_ticks(0);
}

static void feed_on_third(int number, siginfo_t *info, void *context)
{
    if (++handled == 3) {
        probe_write(ends[1]);
    }
}

static void blocked_call_restarts(void)
{
    handled = 0;
    handle(SIGALRM, feed_on_third, SA_RESTART);
    set_ticks(20000);
    SHOW(probe_read(ends[0]));
    set_ticks(0);
}

static void *signal_then_feed(void *thread)
{
    usleep(100000);
    pthread_kill(*(pthread_t *)thread, SIGUSR1);
    pthread_kill(*(pthread_t *)thread, SIGWINCH);
    usleep(100000);
    return (void *)probe_write(ends[1]);
}

static void masked_and_ignored_signals_do_not_interrupt(void)
{
    pthread_t self = pthread_self(), feeder;

    handled = 0;
    handle(SIGUSR1, count, 0);
    mask_signal(SIG_BLOCK, SIGUSR1);
    feeder = start_thread(signal_then_feed, &self);
    SHOW(probe_read(ends[0]));
    finish_thread(feeder);
    SHOW(handled);
    mask_signal(SIG_UNBLOCK, SIGUSR1);
    SHOW(handled);
}

static void library_raises_signals(void)
{
    int broken[2];

    handled = 0;
    handle(SIGUSR2, count, 0);
    handle(SIGPIPE, count, 0);
    probe_raise(SIGUSR2);
    SHOW(handled);
    CHECK(!pipe(broken) && !close(broken[0]));
    CHECK(probe_write(broken[1]) == -1 && errno == EPIPE);
    SHOW(handled);
}

static void library_borrows_a_signal(void)
{
    handled = 0;
    handle(SIGUSR2, count, 0);
    CHECK(probe_catch(SIGUSR2) && !handled);
    raise(SIGUSR2);
    SHOW(handled);
}

static void results_survive_a_storm(void)
{
    long sum = 0, rounds = 0;

    handled = 0;
    handle(SIGALRM, count, 0);
    set_ticks(1000);
    for (; handled < 200; rounds++) {
        sum = probe_leaf_add(probe_call(labs, -sum), 1);
    }
    set_ticks(0);
    CHECK(sum == 2 * rounds);
}

static void spin_forever(void)
{
    probe_write(ends[1]);
    probe_spin(&state);
}

static void block_forever(void)
{
    int silent[2];

    CHECK(!pipe(silent));
    probe_write(ends[1]);
    probe_read(silent[0]);
}

static int kill_during(void (*body)(void), int number)
{
    pid_t child = start_child(body);

    probe_read(ends[0]);
    usleep(100000);
    kill(child, number);
    return finish_child(child);
}

static void fatal_signals_kill(void)
{
    signal(SIGHUP, SIG_DFL);    /* the tests may run under nohup */
    SHOW(kill_during(spin_forever, SIGTERM));
    SHOW(kill_during(spin_forever, SIGSEGV));
    SHOW(kill_during(block_forever, SIGHUP));
    SHOW(kill_during(block_forever, SIGABRT));
}

static void library_thread_swallows_nothing(void)
{
    handled = 0;
    handle(SIGUSR1, count, 0);
    probe_start_idle_thread();
    for (int sent = 1; sent <= 5; sent++) {
        /* The kernel can pick only the library's thread. */
        mask_signal(SIG_BLOCK, SIGUSR1);
        kill(getpid(), SIGUSR1);
        usleep(10000);
        mask_signal(SIG_UNBLOCK, SIGUSR1);
        while (handled < sent) {
            usleep(1000);
        }
    }
    SHOW(handled);
}

int main(int argc, char **argv)
{
    CHECK(!pipe(ends));
    RUN(handler_calls_library_during_long_call);
    RUN(signal_for_one_thread);
    RUN(handler_jumps_out_of_long_call);
    RUN(blocked_call_is_interrupted);
    RUN(blocked_call_restarts);
    RUN(masked_and_ignored_signals_do_not_interrupt);
    RUN(library_raises_signals);
    RUN(library_borrows_a_signal);
    RUN(results_survive_a_storm);
    RUN(fatal_signals_kill);
    RUN(library_thread_swallows_nothing);
    return 0;
}
