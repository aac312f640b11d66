/*
 * An unmasked SSE exception is a SIGFPE, before the instruction's result.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

enum { DEFAULT = 0x1f80, DENORMAL = 0x02, INEXACT = 0x20, MASK_SHIFT = 7 };

static const double operands[][2] = {
    { 1, 2 }, { 1, 3 }, { 1, 0 }, { 0, 0 }, { 1, -1 }, { 1, NAN }, { 1, 1e300 },
    { DBL_MAX, 0.3 }, { DBL_MIN, 3 }, { 1, DBL_MAX },
    { 1, 0x1.000007f7fffffp0 },
};

static const char *site;
static sigjmp_buf escape;

/* Masks the exception, so that the instruction completes when it returns. */
static void resume(int sig, siginfo_t *info, void *context)
{
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    double destination;

    memcpy(&destination, &machine->fpregs->_xmm[0], sizeof(destination));
    printf(" (code %d, at the site %d, xmm0 %a, rax %llx, flags %x)",
           info->si_code, info->si_addr == site, destination,
           machine->gregs[REG_RAX],
           machine->fpregs->mxcsr & 0x3f & ~(DENORMAL | INEXACT));
    machine->fpregs->mxcsr |= DEFAULT;
}

/* MXCSR is loaded in the same block as the instruction. */
#define TRY(instruction) do {                                               \
        register double a asm("xmm0") = pair[0], b asm("xmm1") = pair[1];   \
        long integer = 7;                                                   \
        double result;                                                      \
        asm volatile("lea 1f(%%rip), %%rcx; mov %%rcx, %[site];"            \
                     "ldmxcsr %[mxcsr]; 1: " instruction                    \
                     : "+x"(a), "+a"(integer), [site] "=m"(site)            \
                     : "x"(b), [mxcsr] "m"(mxcsr)                          \
                     : "rcx", "xmm2", "cc", "memory");                      \
        result = a;                                                         \
        _mm_setcsr(DEFAULT);                                                \
        printf(" %s: %a %lx\n", instruction, result, integer);              \
    } while (0)

static void try_instructions(unsigned mxcsr, const double pair[2])
{
    printf("%x, %a, %a\n", mxcsr, pair[0], pair[1]);
    TRY("divsd %%xmm1, %%xmm0");
    TRY("vdivsd %%xmm1, %%xmm0, %%xmm0");
    /* An infinity may be gone by the end of a run. */
    TRY("vaddsd %%xmm1, %%xmm1, %%xmm2; divsd %%xmm2, %%xmm0");
    TRY("vaddss %%xmm1, %%xmm1, %%xmm2; divss %%xmm2, %%xmm0");
    TRY("vaddsd %%xmm1, %%xmm1, %%xmm2; subsd %%xmm1, %%xmm2");
    TRY("divsd %%xmm1, %%xmm0; movsd %%xmm1, %%xmm0");
    TRY("sqrtsd %%xmm1, %%xmm0");
    TRY("minsd %%xmm1, %%xmm0");
    TRY("comisd %%xmm1, %%xmm0");
    TRY("ucomisd %%xmm1, %%xmm0");
    TRY("cvttsd2si %%xmm1, %%rax");
    TRY("cvtsd2ss %%xmm1, %%xmm0");
}

static void leave(int sig)
{
    siglongjmp(escape, 1);
}

static void try_libm(double (*function)(double), double argument)
{
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    if (sigsetjmp(escape, 1)) {
        puts("trapped");
    } else {
        printf("%a\n", function(argument));
    }
}

int main(void)
{
    struct sigaction action = {
        .sa_sigaction = resume, .sa_flags = SA_SIGINFO
    };

    sigaction(SIGFPE, &action, NULL);
    for (unsigned flag = 1; flag <= INEXACT; flag <<= 1) {
        unsigned mxcsr = DEFAULT & ~(flag << MASK_SHIFT);

        for (int i = 0; flag != DENORMAL &&
             i < sizeof(operands) / sizeof(*operands); i++) {
            try_instructions(mxcsr, operands[i]);
            /* A flag that is already set neither traps nor hides a trap. */
            try_instructions(mxcsr | flag, operands[i]);
            try_instructions(mxcsr | _MM_ROUND_TOWARD_ZERO, operands[i]);
        }
    }

    sigaction(SIGFPE, &(struct sigaction) { .sa_handler = leave }, NULL);
    try_libm(log, 2);
    try_libm(log, 0);
    try_libm(exp, 1000);
    try_libm(asin, 2);
    return 0;
}
