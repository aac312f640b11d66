/*
 * What only the regions of an x86-64 host do, or could get wrong
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static sigjmp_buf target;
static atomic_bool is_done;

static uint8_t *map_code(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    siglongjmp(target, info->si_code);
}

static void x87_traps(void)
{
    struct sigaction action = { .sa_sigaction = jump_out,
                                .sa_flags = SA_SIGINFO };
    /* volatile, so that the division happens at run time */
    static volatile long double one = 1, zero, result;
    int code;

    sigaction(SIGFPE, &action, NULL);
    code = sigsetjmp(target, true);
    if (!code) {
        feenableexcept(FE_DIVBYZERO);
        result = one / zero;
        result = result + one;
    }
    printf("x87 trap %d\n", code == FPE_FLTDIV);
}

/*
 * A short branch comes just before a jump that is linked. With each count of
 * instructions to skip, its displacement is another byte.
 */
static void short_branches(void)
{
    enum { COUNT = 16, STRIDE = 64, FAR = 8192 };
    static const uint8_t clc = 0xf8, push = 0x50;
    int sum = 0;

    for (int pushes = 0; pushes < 12; pushes++) {
        uint8_t *code = map_code(2 * FAR);

        memcpy(code + FAR, "\x8d\x47\x01\xc3", 4); /* lea 1(%rdi), %eax; ret */
        for (int count = 0; count < COUNT; count++) {
            uint8_t *p = code + count * STRIDE, size = pushes + count;
            int32_t distance = code + FAR - (p + 11);

            /* test %edi, %edi; js 1f; jo 2f; jmp far; 1: ...; 2: ret */
            memcpy(p, (uint8_t[]) { 0x85, 0xff, 0x78, 7, 0x70, 5 + size, 0xe9 },
                   7);
            memcpy(p + 7, &distance, 4);
            memset(p + 11, push, pushes);
            memset(p + 11 + pushes, clc, count);
            p[11 + size] = 0xc3;
        }
        for (int i = 0; i < 3 * COUNT; i++) {
            sum += ((int (*)(int))(code + i % COUNT * STRIDE))(i);
        }
    }
    printf("short branches %d\n", sum);
}

static __attribute__((noinline)) long recurse(int depth)
{
    long sum = depth ? recurse(depth - 1) : 0;

    asm volatile("" : "+r"(sum));
    return sum + depth;
}

static void *call_and_return(void *unused)
{
    while (!is_done) {
        if (recurse(20) != 210) {
            return "a wrong sum";
        }
    }
    return "right sums";
}

static void *replace_code(void *unused)
{
    for (int i = 0; i < 1500; i++) {
        uint8_t *code = map_code(4096);

        *code = 0xc3;
        ((void (*)(void))code)();
        munmap(code, 4096);
    }
    return NULL;
}

/* Each invalidation closes the rings, also while they are being filled. */
static void rings_close(void)
{
    pthread_t caller, replacer;
    void *verdict;

    pthread_create(&caller, NULL, call_and_return, NULL);
    pthread_create(&replacer, NULL, replace_code, NULL);
    replace_code(NULL);
    pthread_join(replacer, NULL);
    is_done = true;
    pthread_join(caller, &verdict);
    puts(verdict);
}

int main(void)
{
    short_branches();
    rings_close();
    x87_traps();
    return 0;
}
