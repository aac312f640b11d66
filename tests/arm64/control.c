/*
 * Control flow, signals, changing code and threads, in an AArch64 guest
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
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#define PAGE 4096
#define RET 0xd65f03c0
#define MOV_W0(value) (0x52800000 | (value) << 5)
#define FUNCTION(name, body) \
    Function name; asm(".text\n.balign 4\n" #name ": " body)

typedef long Function(long, long);

static sigjmp_buf escape;
static volatile long signals;   /* a handler counts them */

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(number, &(struct sigaction) {
        .sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART,
    }, NULL);
}

static void tick_every(int microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval) {
        { 0, microseconds }, { 0, microseconds }
    }, NULL);
}

FUNCTION(skips_a_word, "mov x9, x30; bl 1f; mov x0, 99; ret x9;"
                       "1: add x30, x30, 4; ret");
FUNCTION(passes_flags, "mov x9, x30; cmp x0, x1; eor x2, x0, x1; bl 1f;"
                       "cinc x0, x0, vs; ret x9;"
                       ".balign 4096; 1: cset x0, lo; adds x1, x1, x1; ret");
FUNCTION(calls_x30, "mov x9, x30; adr x30, 1f; blr x30; ret x9;"
                    "1: add x0, x0, 1; ret");

static long __attribute__((noipa)) descend(long depth, int jumps)
{
    volatile char room[240];    /* so that frames collide in the ring */

    room[0] = depth;
    if (!depth && jumps) {
        siglongjmp(escape, 1);
    }
    return depth ? descend(depth - 1, jumps) * 3 + room[0] : 0;
}

static void returns(void)
{
    static long sum, i;

    for (i = 0; i < 1000; i++) {
        sum += skips_a_word(i, 0) + passes_flags(i, 500) + calls_x30(i, 0) +
               passes_flags(i, INT64_MAX);
        if (!sigsetjmp(escape, 0)) {
            sum += descend(i, i % 2);
        }
    }
    printf("%ld\n", sum);
}

FUNCTION(spins, "b .");
FUNCTION(spins_by_call, "bl .");
FUNCTION(spins_by_register, "adr x0, .; br x0");
FUNCTION(spins_by_indirect_call, "adr x0, .; blr x0");
FUNCTION(spins_by_return, "bl 1f; 2: adr x30, 2b; 1: ret");
FUNCTION(spins_across_pages, "1: b 2f; .balign 8192; 2: cbz xzr, 1b");
FUNCTION(spins_in_tcg, "1: mrs x0, nzcv; b 1b");
/* The carry and a vector last across the loop's poll. */
FUNCTION(counts, "movi d0, 0; fmov d1, x1; cmp x0, x0; mov x2, 0;"
                 "1: adcs x2, x2, x1; add d0, d0, d1; sub x0, x0, 1;"
                 "cbnz x0, 1b; fmov x0, d0; eor x0, x0, x2; ret");

static void leave(int number, siginfo_t *info, void *context)
{
    siglongjmp(escape, 1);
}

static void count(int number, siginfo_t *info, void *context)
{
    signals++;
}

static void interrupts(void)
{
    static Function *const loops[] = {
        spins, spins_by_call, spins_by_register, spins_by_indirect_call,
        spins_by_return, spins_across_pages, spins_in_tcg,
    };
    static size_t i;
    long undisturbed = counts(100000, 0x9e3779b97f4a7c15), wrong = 0;

    handle(SIGALRM, leave);
    for (i = 0; i < sizeof(loops) / sizeof(*loops); i++) {
        if (!sigsetjmp(escape, 1)) {
            ualarm(10000, 0);
            loops[i](0, 0);
        }
        printf("left loop %zu\n", i);
    }
    handle(SIGALRM, count);
    tick_every(200);
    while (signals < 500) {
        wrong += counts(100000, 0x9e3779b97f4a7c15) != undisturbed;
    }
    printf("%lx, %ld wrong\n", undisturbed, wrong);
}

static uint32_t *code, *writable_code;

static void patch(int index, uint32_t word)
{
    writable_code[index] = word;
    __builtin___clear_cache((char *)&code[index], (char *)&code[index + 1]);
}

static void patch_caller(int value)
{
    patch(2, MOV_W0(value));
}

static void *end_spinning(void *unused)
{
    usleep(20000);
    patch(0, MOV_W0(7));
    return unused;
}

static void change_code(void)
{
    static const uint32_t calls_back[] = {
        0xf81f0ffe, 0xd63f0020, MOV_W0(0), 0xf84107fe, RET,
    };
    int (*function)(int, void (*)(int)) = (void *)code;
    pthread_t thread;
    int sum = 0;

    for (int i = 0; i < 5; i++) {
        patch(i, calls_back[i]);
    }
    for (int i = 0; i < 200; i++) {
        sum += function(i, patch_caller) * i;
    }
    patch(0, 0x14000000);
    patch(1, RET);
    pthread_create(&thread, NULL, end_spinning, NULL);
    printf("%d %d\n", sum, function(0, NULL));
    pthread_join(thread, NULL);
}

static void changes(void)
{
    int fd = memfd_create("code", 0);

    code = writable_code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    change_code();
    if (!ftruncate(fd, PAGE)) {
        code = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
        writable_code = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, fd, 0);
        change_code();
    }
}

/* Each access is at X0, whose page ends 8 bytes on. */
#define RETRIED(name, access)                                               \
    FUNCTION(name, "dup v1.2d, x1; add v2.2d, v1.2d, v1.2d; mov x9, x0;"    \
                   "mov x10, x1; cmp x1, 5;" access "; cinc x0, x10, hi;"   \
                   "add v1.2d, v1.2d, v2.2d; fmov x1, d1; add x0, x0, x1; ret")

RETRIED(loads_over_base, "ldp x0, x10, [x0]; add x10, x10, x0");
RETRIED(loads_stepping, "ldp x1, x10, [x9], 16; sub x9, x9, x0;"
                        "add x10, x10, x9");
RETRIED(stores_stepping, "stp x10, x1, [x0], 16; ldr x10, [x0, -8]");
RETRIED(loads_vectors, "ld2 {v1.4s, v2.4s}, [x9], 32");
RETRIED(stores_vectors, "stp q1, q2, [x0]; ldr x10, [x0, 24]");
RETRIED(adds_atomically, ".arch_extension lse; add x9, x9, 8;"
                         "ldadd x10, x10, [x9]; ldr x10, [x9]");

static char *pages;

static void unprotect(int number, siginfo_t *info, void *context)
{
    signals++;
    mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
}

static void report(int number, siginfo_t *info, void *context)
{
    printf("signal %d, code %d\n", number, info->si_code);
    siglongjmp(escape, 1);
}

static void faults(void)
{
    static Function *const accesses[] = {
        loads_over_base, loads_stepping, stores_stepping, loads_vectors,
        stores_vectors, adds_atomically,
    };
    const long tag = 0x5aL << 56;
    long sum = 0;

    pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pages, 3, 2 * PAGE);
    handle(SIGSEGV, unprotect);
    /* So many tags take the emulator to another mode. */
    for (int i = 0; i < 3000; i++) {
        mprotect(pages + PAGE, PAGE, PROT_NONE);
        sum = sum * 3 + accesses[i % 6]((long)pages + PAGE - 8 + (i > 60) * tag,
                                        i % 11);
    }
    printf("%ld after %ld faults\n", sum, signals);
    printf("%ld\n", ((Function *)((long)calls_x30 | tag))(1, 0));
}

static void misaligned(void)
{
    static long words[2];

    handle(SIGBUS, report);
    if (!sigsetjmp(escape, 1)) {
        ((Function *)((long)calls_x30 + 2))(0, 0);
    }
    if (!sigsetjmp(escape, 1)) {
        adds_atomically((long)words - 7, 0);
    }
}

FUNCTION(jumps_to, "br x0");
FUNCTION(calls, "blr x0");
FUNCTION(returns_to, "ret x0");

/* These addresses look like empty slots of the tables. */
static void *go_astray(void *unused)
{
    static Function *const ways[] = { jumps_to, calls, returns_to };
    static int i;

    for (i = 0; i < 3 * 8; i++) {
        if (!sigsetjmp(escape, 1)) {
            ways[i % 3](i / 3 % 4 * 4, 0);
        }
    }
    return unused;
}

static void null(void)
{
    pthread_t thread;

    handle(SIGSEGV, report);
    go_astray(NULL);
    pthread_create(&thread, NULL, go_astray, NULL);
    pthread_join(thread, NULL);
}

#define TURNS 200000

static long total, bits, turns[2];
static int flags[TURNS][2];
static char saw[2][TURNS];

FUNCTION(adds_exclusively, "1: ldaxr x2, [x0]; add x2, x2, x1;"
                           "stlxr w3, x2, [x0]; cbnz w3, 1b; ret");

/* Neither thread may miss the other's store. */
static void *contend(void *argument)
{
    long me = (long)argument;

    for (long i = 0; i < TURNS; i++) {
        volatile int *flag = flags[i];  /* only the fence orders these */

        __atomic_store_n(&turns[me], i, __ATOMIC_RELAXED);
        for (int n = 0; n < 1000; n++) {
            if (__atomic_load_n(&turns[!me], __ATOMIC_RELAXED) >= i) {
                break;
            }
        }
        if (i % 2) {
            __atomic_store_n(&flag[me], 1, __ATOMIC_SEQ_CST);
            saw[me][i] = __atomic_load_n(&flag[!me], __ATOMIC_SEQ_CST);
        } else {
            flag[me] = 1;
            __atomic_thread_fence(__ATOMIC_SEQ_CST);
            saw[me][i] = flag[!me];
        }
        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
        __atomic_fetch_xor(&bits, i << me, __ATOMIC_RELAXED);
        adds_exclusively((long)&total, 2);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t thread;
    int missed = 0;

    pthread_create(&thread, NULL, contend, (void *)1);
    contend(NULL);
    pthread_join(thread, NULL);
    for (int i = 0; i < TURNS; i++) {
        missed += !saw[0][i] && !saw[1][i];
    }
    printf("%ld %ld, %d missed\n", total, bits, missed);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        { "returns", returns }, { "interrupts", interrupts },
        { "changes", changes }, { "faults", faults },
        { "misaligned", misaligned }, { "null", null }, { "threads", threads },
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        if (!strcmp(argv[1], cases[i].name)) {
            cases[i].run();
        }
    }
    return 0;
}
