/*
 * The x87 and MXCSR keep their state through each kind of native call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fenv.h>
#include <math.h>
#include <sys/mman.h>
#include <xmmintrin.h>
#include "probe.h"
#include "scenario.h"

enum { AREA = 1 << 16 }; /* whole pages on every host */

/* These are volatile, so that the compiler works nothing out. */
static volatile long double one = 1, three = 3, zero, result;
/* volatile too */
static volatile double half = 0.5, real;
static int *area, word;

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
    _mm_setcsr(_mm_getcsr() | _MM_EXCEPT_OVERFLOW);
    probe_leaf_copy(&word, area);
}

static void call_faulting_memcpy(void)
{
    area = mmap(NULL, AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    result = one / zero;
    _mm_setcsr(_mm_getcsr() | _MM_EXCEPT_OVERFLOW);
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
        unsigned short status;
        unsigned mxcsr;

        feclearexcept(FE_ALL_EXCEPT);
        fesetround(modes[i % COUNT(modes)]);
        real = half / 3;
        result = one / three;
        calls[i / COUNT(modes) % COUNT(calls)]();
        asm volatile("fnstsw %0" : "=m"(status) : : "memory");
        mxcsr = _mm_getcsr();
        printf("%x %x %La %a\n", status & FE_ALL_EXCEPT, mxcsr, one / three,
               half / 3);
    }
    return 0;
}
