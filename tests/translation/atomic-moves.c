/*
 * Aligned 16-byte moves beside a second thread, on pages of each protection
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <emmintrin.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#define ROUNDS 200000

/* Each use is one move, being volatile. */
typedef volatile __m128i Vector;

static Vector shared;

static void *flip(void *unused)
{
    for (long i = 0; i < ROUNDS; i++) {
        shared = _mm_set1_epi64x(i);
    }
    return NULL;
}

static void allow(int sig, siginfo_t *info, void *context)
{
    puts("a fault");
    mprotect(info->si_addr, 4096, PROT_READ | PROT_WRITE);
}

static void __attribute__((noipa)) add(Vector *to, Vector *from)
{
    *to = *from + _mm_set_epi64x(1, 2);
}

int main(void)
{
    static const int protections[] = {
        PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE, PROT_READ | PROT_WRITE
    };
    Vector *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_t thread;
    long torn = 0;

    sigaction(SIGSEGV, &(struct sigaction) {
        .sa_sigaction = allow, .sa_flags = SA_SIGINFO
    }, NULL);
    pthread_create(&thread, NULL, flip, NULL);
    for (long i = 0; i < ROUNDS; i++) {
        __m128i seen = shared;

        torn += seen[0] != seen[1];
    }
    pthread_join(thread, NULL);
    printf("%ld torn\n", torn);

    for (int i = 0; i < 4; i++) {
        mprotect((void *)page, 4096, protections[i]);
        add(&shared, page);
        mprotect((void *)page, 4096, protections[i]);
        add(page, &shared);
        printf("%lld %lld\n", page[0][0], page[0][1]);
    }
    return 0;
}
