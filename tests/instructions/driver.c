/*
 * Runs generated instruction sequences from seeded machine states.
 *
 * Usage: driver [-t] [-v] ROUNDS. Prints a digest for each case, or with -v the
 * whole state before and after each round. With -t the process has had a
 * second thread, so an emulator must order its memory accesses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include "cases.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

enum {
    PAGE = 4096,
    MEMORY_WORDS = 64,
    POOL_WORDS = 4096,
    ARITHMETIC_FLAGS = 0x8d5,
    MXCSR_DENORMAL = 0x02, /* not raised on every host */
};

State state;
/* Cases use the end of the first page; the second is inaccessible. */
uint64_t pages[2][PAGE / 8] __attribute__((aligned(PAGE)));

static uint64_t *const memory = &pages[0][PAGE / 8 - MEMORY_WORDS];
static uint64_t rng, digest;
static int verbose;

/* Each pool has values of one kind: doubles, floats, integers, or any. */
static uint64_t pools[4][POOL_WORDS];

static uint64_t next(void)
{
    rng = rng * 6364136223846793005u + 1442695040888963407u;
    return (rng ^ rng >> 32) * 0x9e3779b97f4a7c15u >> 11 ^ rng << 40;
}

static uint64_t random_float(int exponent_bits, int fraction_bits)
{
    uint64_t top = (1u << exponent_bits) - 1, bias = top / 2;
    uint64_t ones = (1ull << fraction_bits) - 1;
    uint64_t exponents[] = {
        0, 0, 0, 1, 1, 2, top, top, top - 1, bias, bias - 1, bias - 1,
        bias / 2, bias / 2 + 1, bias + 30, bias + 31, bias + 62, bias + 63,
        bias - 127, bias - 126, bias + 127, bias + fraction_bits, next() & top,
    };
    uint64_t fractions[] = {
        0, 0, 0, 1, ones, ones - 1, ones / 2 + 1, ones << next() % 32,
        next() << (fraction_bits - 3), next(),
    };
    uint64_t exponent = exponents[next() % ARRAY_SIZE(exponents)];
    uint64_t fraction = fractions[next() % ARRAY_SIZE(fractions)];

    if (next() % 2) {
        exponent = bias - 4 + next() % 12;
    }
    return ((next() & 1) << exponent_bits | exponent) << fraction_bits |
           (fraction & ones);
}

static uint64_t random_integer(void)
{
    static const uint8_t bytes[] = { 0, 0, 0, 1, 0x7f, 0x80, 0x80, 0xff };
    uint64_t value = 0;

    switch (next() % 6) {
    case 0:
        return next() % 70;
    case 1:
        return next() % 40 << 32 | next() % 40;
    case 2:
        return (1ull << next() % 8 * 8 << 7) - next() % 2;
    case 3:
        for (int i = 0; i < 8; i++) {
            value = value << 8 | bytes[next() % ARRAY_SIZE(bytes)];
        }
        return value;
    default:
        return next();
    }
}

static void fill_pools(void)
{
    for (int i = 0; i < POOL_WORDS; i++) {
        pools[0][i] = random_float(11, 52);
        pools[1][i] = random_float(8, 23) << 32 | random_float(8, 23);
        pools[2][i] = random_integer();
        pools[3][i] = pools[next() % 3][i];
    }
}

static void draw(void *to, size_t size, int pool)
{
    memcpy(to, &pools[pool][next() % (POOL_WORDS - size / 8)], size);
}

static void record(const char *name, const void *data, size_t size)
{
    const uint64_t *words = data;

    for (size_t i = 0; i < size / 8; i++) {
        digest = (digest ^ digest >> 29 ^ words[i]) * 0x9e3779b97f4a7c15u;
    }
    for (size_t i = 0; verbose && i < size / 8; i++) {
        printf("%s[%zu.%zu] %016" PRIx64 "\n", name, i / 4, i % 4, words[i]);
    }
}

static void record_state(void)
{
    record("ymm", state.ymm, sizeof(state.ymm));
    record("gpr", state.gpr, sizeof(state.gpr));
    record("flags", &state.flags, 8);
    record("mxcsr", &state.mxcsr, 8);
    record("memory", memory, MEMORY_WORDS * 8);
}

/*
 * Records the state at a fault, and resumes at the next marker: a NOP whose
 * displacement holds the flags that are defined.
 */
static void on_fault(int signal, siginfo_t *info, void *data)
{
    mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;
    greg_t *regs = context->gregs;
    uint8_t *marker = memmem((void *)regs[REG_RIP], 32, "\x0f\x1f\x80\x5a", 4);
    uint64_t facts[4] = { signal, regs[REG_RIP] };

    if (!marker) {
        printf("signal %d at %llx\n", signal, regs[REG_RIP]);
        exit(1);
    }
    facts[2] = regs[REG_EFL] & (marker[4] | marker[5] << 8);
    facts[3] = context->fpregs->mxcsr & ~MXCSR_DENORMAL;
    record("fault", facts, sizeof(facts));
    record("fault-gregs", regs, REG_RSP * 8);
    record("fault-xmm", context->fpregs->_xmm, sizeof(context->fpregs->_xmm));
    regs[REG_RIP] = (greg_t)marker;
}

static void run_round(const Case *c)
{
    int pool = next() % ARRAY_SIZE(pools);

    draw(state.ymm, sizeof(state.ymm), pool);
    draw(memory, MEMORY_WORDS * 8, pool);
    draw(state.gpr, sizeof(state.gpr), 2);
    state.gpr[14] = next() % 16;
    state.gpr[15] = (uintptr_t)memory;
    state.flags = next() & ARITHMETIC_FLAGS;
    /* Rounding, FTZ, DAZ and inexact vary; exceptions stay masked. */
    state.mxcsr = 0x1f80 | (next() & (next() % 2 ? 0xe060 : 0x20));
    if (verbose) {
        puts("before");
        record_state();
        puts("after");
    }
    run_case(c->run);
    state.flags &= c->defined_flags;
    state.mxcsr &= ~MXCSR_DENORMAL;
    record_state();
}

static void *do_nothing(void *unused)
{
    return NULL;
}

int main(int argc, char **argv)
{
    struct sigaction action = {
        .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO
    };
    int rounds = atoi(argv[argc - 1]);
    pthread_t thread;

    for (int i = 1; i < argc - 1; i++) {
        verbose |= !strcmp(argv[i], "-v");
        if (!strcmp(argv[i], "-t")) {
            pthread_create(&thread, NULL, do_nothing, NULL);
            pthread_join(thread, NULL);
        }
    }
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    mprotect(pages[1], PAGE, PROT_NONE);
    fill_pools();
    for (const Case *c = cases; c->run; c++) {
        rng = c->seed;
        digest = 0;
        for (int i = 0; i < rounds; i++) {
            run_round(c);
        }
        printf("%016" PRIx64 "\n", digest);
        fflush(stdout);
    }
    return 0;
}
