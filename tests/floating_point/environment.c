/*
 * MXCSR must change only through the program's own SSE instructions, whatever
 * the emulator has to do meanwhile.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

enum { DEFAULT = 0x1f80, DENORMAL = 0x02, PAGE = 4096 };

static volatile double zero, one = 1, three = 3, sink; /* never folded */
static volatile unsigned seen; /* set by handlers */
static uint8_t *code;
static volatile char *locked; /* read for its fault */
static sigjmp_buf escape;

/* Many different constants make the translator's tables grow. */
static void write_code(void)
{
    static uint32_t constant;
    uint8_t *p = code;

    /* A vector store must also find that the page has been translated. */
    asm volatile("movups %%xmm0, (%0)" : : "r"(p) : "memory");
    for (int i = 0; i < 300; i++, p += 5) {
        constant += 0x01020305;
        p[0] = 0x35; /* xor $constant, %eax */
        memcpy(p + 1, &constant, 4);
    }
    *p = 0xc3;
}

static void translate(void)
{
    write_code();
    ((void (*)(void))code)();
}

static void system_calls(void)
{
    for (int i = 0; i < 40; i++) {
        munmap(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0),
               PAGE);
    }
}

static void x87(void)
{
    long double value = 1;

    asm volatile("fsin; fcos; fsincos; faddp; fptan; faddp" : "+t"(value));
}

static void on_signal(int signal)
{
    seen = _mm_getcsr();
    _mm_setcsr(DEFAULT | _MM_ROUND_DOWN);
    sink = zero / zero;
    if (signal == SIGSEGV) {
        mprotect((void *)locked, PAGE, PROT_READ);
    } else if (signal == SIGUSR2) {
        siglongjmp(escape, 1);
    }
}

static void handled_signal(void)
{
    raise(SIGUSR1);
}

static void abandoned_signal(void)
{
    if (!sigsetjmp(escape, 1)) {
        raise(SIGUSR2);
    }
}

static void repaired_fault(void)
{
    mprotect((void *)locked, PAGE, PROT_NONE);
    sink = one / zero;
    (void)*locked;
}

static void *in_thread(void *unused)
{
    seen = _mm_getcsr();
    sink = zero / zero;
    return NULL;
}

static void thread(void)
{
    pthread_t id;

    pthread_create(&id, NULL, in_thread, NULL);
    pthread_join(id, NULL);
}

static void child(void)
{
    int status;

    if (!fork()) {
        _exit(_mm_getcsr() >> 13 << 5 | (_mm_getcsr() & 0x1d));
    }
    wait(&status);
    seen = status;
}

static void save_and_restore(void)
{
    static char area[512] __attribute__((aligned(16)));

    sink = one / zero;
    asm volatile("fxsave %0" : "=m"(area) : : "memory");
    sink = zero / zero;
    asm volatile("fxrstor %0" : : "m"(area) : "memory");
}

static void check(const char *name, void (*action)(void))
{
    static const unsigned modes[] = {
        0, _MM_ROUND_UP, _MM_FLUSH_ZERO_ON | _MM_ROUND_TOWARD_ZERO, 0x8040
    };

    for (int i = 0; i < 8; i++) {
        unsigned after;
        double third;

        seen = 0;
        _mm_setcsr(DEFAULT | modes[i / 2]);
        if (i % 2) {
            sink = one * 0x1p1000 * 0x1p1000;
        }
        action();
        after = _mm_getcsr() & ~DENORMAL;
        sink = one / three;
        third = sink;
        _mm_setcsr(DEFAULT);
        printf("%s %d: %04x %04x %a\n", name, i, after, seen, third);
    }
}

#define CHECK(action) check(#action, action)

int main(void)
{
    struct sigaction action = { .sa_handler = on_signal };

    code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANON, -1, 0);
    locked = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);

    CHECK(translate);
    CHECK(system_calls);
    CHECK(x87);
    CHECK(handled_signal);
    CHECK(abandoned_signal);
    CHECK(repaired_fault);
    CHECK(save_and_restore);
    CHECK(child);
    CHECK(thread);
    return 0;
}
