/*
 * Runs generated instruction sequences from seeded machine states.
 *
 * Usage: driver [-i | -s] [-v] ROUNDS. Prints a digest for each case.
 *
 *   -i  Interrupt the cases with a timer, and print what the handler sees.
 *   -s  Single-step them, to print all that such a handler could see.
 *   -v  Print whole states, and not digests.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include "cases.h"
#include "values.h"

enum {
    ARITHMETIC_FLAGS = 0x8d5,
    TRAP_FLAG = 0x100,
    MXCSR_DENORMAL = 0x02, /* not raised on every host */
    MXCSR_UNDERFLOW = 0x10,
    RSP = 4,
    SIGNALS_PER_ROUND = 6,
    HANG_SECONDS = 30,
};

State state;
uint8_t arena[ARENA_BYTES] __attribute__((aligned(PAGE)));
/* A thread that never runs LDMXCSR gets other code on AArch64. */
bool without_ldmxcsr;

static bool verbose, interrupting, stepping;
static const Case *current;
static uint64_t case_digest;
static volatile sig_atomic_t interrupted;

static uint64_t fold(uint64_t digest, const char *name, const void *data,
                     size_t size)
{
    const uint64_t *words = data;

    for (size_t i = 0; i < size / 8; i++) {
        digest = (digest ^ digest >> 29 ^ words[i]) * 0x9e3779b97f4a7c15u;
    }
    for (size_t i = 0; verbose && i < size / 8; i++) {
        printf(" %s[%zu]=%" PRIx64, name, i, words[i]);
    }
    return digest;
}

/* Returns a digest of the registers, of memory, and of the signal, if any. */
static uint64_t observe(const char *event, const State *s, uint64_t rip,
                        uint64_t cause)
{
    uint64_t digest = 0, mxcsr = s->mxcsr & ~MXCSR_DENORMAL;

    mxcsr &= without_ldmxcsr ? ~MXCSR_UNDERFLOW : -1;
    if (verbose) {
        printf("%s", event);
    }
    digest = fold(digest, "rip", &rip, 8);
    digest = fold(digest, "cause", &cause, 8);
    digest = fold(digest, "gpr", s->gpr, sizeof(s->gpr));
    digest = fold(digest, "flags", &s->flags, 8);
    digest = fold(digest, "mxcsr", &mxcsr, 8);
    digest = fold(digest, "ymm", s->ymm, sizeof(s->ymm));
    digest = fold(digest, "memory", arena + MEMORY, MEMORY_BYTES);
    digest = fold(digest, "stack", arena + STACK, STACK_BYTES);
    if (current->uses_windows && !cause) {
        digest = fold(digest, "unreadable", arena + UNREADABLE, WINDOW_BYTES);
        digest = fold(digest, "unwritable", arena + UNWRITABLE, WINDOW_BYTES);
    }
    if (verbose) {
        printf("\n");
    }
    return digest;
}

static void record(uint64_t digest)
{
    case_digest = (case_digest ^ case_digest >> 29) * 3 + digest;
}

static State state_in(const mcontext_t *context, uint64_t defined_flags)
{
    static const int numbers[16] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    };
    const struct _xstate *saved = (void *)context->fpregs;
    bool has_upper_halves = saved->xstate_hdr.xstate_bv & 4;
    State s = {
        .flags = context->gregs[REG_EFL] & defined_flags,
        .mxcsr = context->fpregs->mxcsr,
    };

    for (int i = 0; i < 16; i++) {
        s.gpr[i] = context->gregs[numbers[i]];
        memcpy(s.ymm[i], &context->fpregs->_xmm[i], 16);
        if (has_upper_halves) {
            memcpy(s.ymm[i] + 2, &saved->ymmh.ymmh_space[4 * i], 16);
        }
    }
    return s;
}

static void protect(int offset, int protection)
{
    mprotect(arena + (offset & -PAGE), PAGE, protection);
}

/* An access to a window is tried again. Any other that faults is skipped. */
static void on_fault(int signal, siginfo_t *info, void *data)
{
    mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;
    uintptr_t rip = context->gregs[REG_RIP];
    uintptr_t page = (uintptr_t)info->si_addr & -PAGE;
    uintptr_t offset = page - (uintptr_t)arena;
    const Site *site = sites;
    State seen;

    while (site->start && !(site->start <= rip && rip < site->end)) {
        site++;
    }
    if (!site->start) {
        printf("signal %d at %" PRIxPTR " for %p\n", signal, rip,
               info->si_addr);
        exit(1);
    }
    seen = state_in(context, site->defined_flags);
    record(observe("fault", &seen, rip, page | signal));
    if (offset == (UNREADABLE & -PAGE) || offset == (UNWRITABLE & -PAGE)) {
        protect(offset, PROT_READ | PROT_WRITE);
    } else {
        context->gregs[REG_RIP] = site->end;
    }
}

/* Dead flags may be stale here. Live ones show in the case's result. */
static void on_interrupt(int signal, siginfo_t *info, void *data)
{
    mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;
    const char *rip = (char *)context->gregs[REG_RIP];

    if (cases_start <= rip && rip < cases_end) {
        State seen = state_in(context, 0);
        uint64_t digest = observe("interrupt", &seen, (uintptr_t)rip, 0);

        if (!verbose) {
            printf("interrupt %" PRIx64 "\n", digest);
        }
    }
    interrupted = true;
}

static void set_timer(int which, long seconds, long microseconds)
{
    setitimer(which,
              &(struct itimerval) { .it_value = { seconds, microseconds } },
              NULL);
}

static void draw_state(void)
{
    Pool pool;

    do {
        pool = next() % POOL_COUNT;
    } while (!(current->pools >> pool & 1));
    draw(state.ymm, sizeof(state.ymm), pool);
    draw(arena + MEMORY, MEMORY_BYTES, pool);
    draw(arena + STACK, STACK_BYTES, pool);
    draw(arena + UNREADABLE, WINDOW_BYTES, pool);
    draw(arena + UNWRITABLE, WINDOW_BYTES, pool);
    draw(state.gpr, sizeof(state.gpr), INTEGERS);
    state.gpr[RSP] = (uintptr_t)arena + STACK + STACK_BYTES;
    state.gpr[current->base] = (uintptr_t)arena + MEMORY;
    state.gpr[current->counter] = next() % 16;
    state.flags = next() & ARITHMETIC_FLAGS;
    /* Rounding, FTZ, DAZ and inexact vary; exceptions stay masked. */
    state.mxcsr = 0x1f80 | (next() & (next() % 2 ? 0xe060 : 0x20));
    state.mxcsr &= without_ldmxcsr ? 0x7fbf : -1;
    if (verbose) {
        observe("before", &state, 0, 0);
    }
}

static void record_result(void)
{
    state.flags &= current->defined_flags;
    record(observe("after", &state, 0, 0));
}

static void run_once(void)
{
    if (current->uses_windows) {
        protect(UNREADABLE, PROT_NONE);
        protect(UNWRITABLE, PROT_READ);
    }
    run_case(current->run);
    if (current->uses_windows) {
        protect(UNREADABLE, PROT_READ | PROT_WRITE);
        protect(UNWRITABLE, PROT_READ | PROT_WRITE);
    }
    record_result();
}

/* Repeats the round until a signal comes, and records that repetition. */
static void run_with_signals(void)
{
    uint8_t memory[MEMORY_BYTES], stack[STACK_BYTES];
    const State initial = state;

    memcpy(memory, arena + MEMORY, MEMORY_BYTES);
    memcpy(stack, arena + STACK, STACK_BYTES);
    for (int i = 0; i < SIGNALS_PER_ROUND; i++) {
        long delay = 20 + next() % 300;

        interrupted = stepping;
        if (interrupting) {
            set_timer(ITIMER_REAL, 0, delay);
        }
        do {
            memcpy(arena + MEMORY, memory, MEMORY_BYTES);
            memcpy(arena + STACK, stack, STACK_BYTES);
            state = initial;
            state.flags |= stepping && !i ? TRAP_FLAG : 0;
            run_case(current->run);
        } while (!interrupted);
        record_result();
    }
}

static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {
        .sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK
    };

    sigaction(signal, &action, NULL);
}

int main(int argc, char **argv)
{
    static char signal_stack[65536];
    int rounds = atoi(argv[argc - 1]);

    for (int i = 1; i < argc - 1; i++) {
        verbose |= !strcmp(argv[i], "-v");
        interrupting |= !strcmp(argv[i], "-i");
        without_ldmxcsr |= !strcmp(argv[i], "-w");
        stepping |= !strcmp(argv[i], "-s");
    }
    sigaltstack(&(stack_t) { signal_stack, .ss_size = sizeof(signal_stack) },
                NULL);
    handle(SIGSEGV, on_fault);
    handle(SIGFPE, on_fault);
    handle(SIGALRM, on_interrupt);
    handle(SIGTRAP, on_interrupt);
    protect(0, PROT_NONE);
    protect(ARENA_BYTES - PAGE, PROT_NONE);
    fill_pools();
    for (current = cases; current->run; current++) {
        /* This only ends a loop that was translated wrongly. */
        set_timer(ITIMER_VIRTUAL, HANG_SECONDS, 0);
        set_seed(current->seed);
        case_digest = 0;
        for (int i = 0; i < rounds; i++) {
            draw_state();
            if (interrupting || stepping) {
                run_with_signals();
            } else {
                run_once();
            }
        }
        printf("case %016" PRIx64 "\n", case_digest);
        fflush(stdout);
    }
    return 0;
}
