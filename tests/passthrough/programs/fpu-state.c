/*
 * The FPU keeps its state through each kind of native call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fenv.h>
#include <math.h>
#include <sys/mman.h>
#include "probe.h"
#include "scenario.h"

enum { AREA = 1 << 16 }; /* whole pages on every host */

/* These are volatile, so that the compiler works nothing out. */
static volatile long double one = 1, three = 3, zero, result;
/* volatile too */
static volatile double half = 0.5, real;
static int *area, word;

#ifdef __aarch64__
static void raise_overflow(void)
{
    __builtin_aarch64_set_fpsr(__builtin_aarch64_get_fpsr() | FE_OVERFLOW);
}

static void print_state(void)
{
    printf("%x %x", __builtin_aarch64_get_fpsr(), __builtin_aarch64_get_fpcr());
}
#else
static void raise_overflow(void)
{
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FE_OVERFLOW);
}

static void print_state(void)
{
    unsigned short status;

    asm volatile("fnstsw %0" : "=m"(status) : : "memory");
    printf("%x %x", status & FE_ALL_EXCEPT, __builtin_ia32_stmxcsr());
}
#endif

static void call_leaf(void)
{
    CHECK(probe_leaf_add(2, 3) == 5);
}

static void call_fully(void)
{
    CHECK(probe_add(2, 3) == 5);
}

static void call_exact(void)
{
    real = sin(half);
}

static void call_free(void)
{
    free(malloc(10));
}

static void repair(int number, siginfo_t *info, void *context)
{
    mprotect(area, AREA, PROT_READ | PROT_WRITE);
}

static void call_faulting_leaf(void)
{
    area = mmap(NULL, AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    result = one / zero;
    raise_overflow();
    probe_leaf_copy(&word, area);
}

static void call_faulting_memcpy(void)
{
    area = mmap(NULL, AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    result = one / zero;
    raise_overflow();
    memcpy(&word, area, sizeof(word));
}

static void call_kernel(void)
{
    CHECK(getppid() > 0);
}

int main(void)
{
    static void (*const calls[])(void) = {
        call_leaf, call_fully, call_exact, call_free, call_faulting_leaf,
        call_faulting_memcpy, call_kernel,
    };
    static const int modes[] = { FE_TONEAREST, FE_DOWNWARD, FE_UPWARD };

    handle(SIGSEGV, repair, 0);
    /* The first calls also bind their symbols. */
    for (int i = 0; i < 2 * COUNT(calls) * COUNT(modes); i++) {
        feclearexcept(FE_ALL_EXCEPT);
        fesetround(modes[i % COUNT(modes)]);
        real = half / 3;
        result = one / three;
        calls[i / COUNT(modes) % COUNT(calls)]();
        print_state();
        printf(" %La %a\n", one / three, half / 3);
    }
    return 0;
}
