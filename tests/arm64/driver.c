/*
 * Runs cases of AArch64 code from many states, and prints a digest for each
 *
 * Usage: driver FILE ROUNDS [CASE]. The file has CASE_WORDS words for each
 * case, which end in BRK. A case starts and ends in a signal handler, which
 * sees all registers. With CASE, that one's states are printed whole.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/sigcontext.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

#define CASE_WORDS 128
#define CODE 0x20000000
#define DATA ((uint64_t *)0x10000000)
/* No random stack pointer is near it. */
#define STACK ((void *)0x5a5a5a5a0000)
#define DATA_WORDS 1024
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const uint64_t integers[] = {
    0, 1, 2, -1, -2, 7, 31, 32, 63, 64, 0x7f, 0x80, 0xff, 0x7fff, 0x8000,
    0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, INT64_MAX,
    INT64_MIN, 0xffffffff80000000, 0x8080808080808080, 0x7fff80007fff8000,
};
static const uint64_t doubles[] = {
    0, 1, 0x000fffffffffffff, 0x0010000000000000, 0x0010000000000001,
    0x3fe0000000000000, 0x3fefffffffffffff, 0x3ff0000000000000,
    0x3ff8000000000000, 0x4004000000000000, 0x41dfffffffe00000,
    0x41e0000000000000, 0x41effffffff00000, 0x43e0000000000000,
    0x43f0000000000000, 0x380ffffff8000000, 0x47effffff0000000,
    0x7fefffffffffffff, 0x7ff0000000000000, 0x7ff0000000000123,
    0x7ff8000000000000, 0x7ff8abcd00000456,
};
static const uint32_t singles[] = {
    0, 1, 0x007fffff, 0x00800000, 0x00800001, 0x3f000000, 0x3f7fffff,
    0x3f800000, 0x3fc00000, 0x40200000, 0x4effffff, 0x4f000000, 0x4f800000,
    0x5f000000, 0x387fe000, 0x477ff000,
    0x7f7fffff, 0x7f800000, 0x7f800123, 0x7fc00000, 0x7fc00456,
};

static uint64_t seed, digest;
static long this_case, end_case, this_round = -1, rounds;
static int is_verbose;

static uint64_t random64(void)
{
    seed += 0x9e3779b97f4a7c15;
    uint64_t z = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;

    return z ^ z >> 29;
}

static uint64_t random_integer(void)
{
    return random64() % 2 ? integers[random64() % COUNT(integers)]
                          : random64() >> random64() % 4 * 19;
}

static uint64_t random_single(int is_special)
{
    return (random64() & 0x80000000) |
           (is_special ? singles[random64() % COUNT(singles)]
                       : 0x3c000000 + random64() % 0x0c000000);
}

static uint64_t random_half(int kind)
{
    uint64_t sign = random64() << 63;

    switch (kind) {
    case 0:
        return sign | doubles[random64() % COUNT(doubles)];
    case 1:
        return sign | (0x3f80000000000000 + random64() % 0x0300000000000000);
    case 2:
    case 3:
        return random_single(kind == 2) << 32 | random_single(kind == 2);
    case 4:
        return random64() & 0x1f1f1f1f1f1f1f1f;
    default:
        return random_integer();
    }
}

static void note(const char *name, int index, uint64_t value)
{
    digest = (digest ^ value) * 0x100000001b3 + (digest >> 29);
    if (is_verbose) {
        printf("round %ld %s%d %016" PRIx64 "\n", this_round, name, index,
               value);
    }
}

static void note_state(mcontext_t *m, struct fpsimd_context *fp)
{
    for (int i = 0; i < 31; i++) {
        note("x", i, m->regs[i]);
    }
    for (int i = 0; i < 64; i++) {
        note(i % 2 ? "high" : "low", i / 2, fp->vregs[i / 2] >> i % 2 * 64);
    }
    note("sp", 0, m->sp);
    note("pc", 0, m->pc);
    note("nzcv", 0, m->pstate >> 28);
    note("fpsr", 0, fp->fpsr);
}

static void choose_state(mcontext_t *m, struct fpsimd_context *fp)
{
    static const uint32_t controls[] = {
        0, 0, 0, 0, 0, 0, 0, 1 << 22, 2 << 22, 3 << 22, 1 << 24, 1 << 24,
        1 << 24, 5 << 22, 1 << 25, 1 << 26, 1 << 19,
    };

    seed = this_case << 20 | this_round;
    for (int i = 0; i < 31; i++) {
        m->regs[i] = random_integer();
    }
    for (int i = 0; i < 32; i++) {
        int kind = this_round % 8 < 6 ? this_round % 8 : random64() % 6;

        fp->vregs[i] = (__uint128_t)random_half(kind) << 64 | random_half(kind);
    }
    m->sp = random_integer();
    m->pc = CODE + this_case * CASE_WORDS * 4;
    m->pstate = random64() & 0xf0000000;
    fp->fpcr = controls[random64() % COUNT(controls)];
    fp->fpsr = random64() % 4 < (fp->fpcr ? 1 : 3) ? 0 : 0x10;
}

static void switch_case(int number, siginfo_t *info, void *context)
{
    mcontext_t *m = &((ucontext_t *)context)->uc_mcontext;
    struct fpsimd_context *fp = (void *)m->__reserved;

    if (this_round >= 0) {
        note("signal", 0, number);
        note_state(m, fp);
    }
    if (++this_round == rounds) {
        for (int i = 0; i < DATA_WORDS; i++) {
            note("memory", i, DATA[i]);
        }
        printf("%d %016" PRIx64 "\n", number, digest);
        this_round = digest = 0;
        if (++this_case == end_case) {
            fflush(stdout);
            _exit(0);
        }
    }
    for (int i = 0; !this_round && i < DATA_WORDS; i++) {
        DATA[i] = (i + 1) * 0x9e3779b97f4a7c15;
    }
    choose_state(m, fp);
}

static int map_memory(void *at, size_t size)
{
    return mmap(at, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) == at;
}

int main(int argc, char **argv)
{
    static const int signals[] = { SIGTRAP, SIGILL, SIGSEGV, SIGBUS };
    const stack_t stack = { .ss_sp = STACK, .ss_size = 1 << 16 };
    struct sigaction action = {
        .sa_sigaction = switch_case, .sa_flags = SA_SIGINFO | SA_ONSTACK,
    };
    int fd = open(argv[1], O_RDONLY);
    struct stat file;

    if (fstat(fd, &file) ||
        mmap((void *)CODE, file.st_size, PROT_READ | PROT_EXEC,
             MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED ||
        !map_memory(DATA, DATA_WORDS * 8) ||
        !map_memory(STACK, stack.ss_size)) {
        perror(argv[1]);
        return 1;
    }
    rounds = atoi(argv[2]);
    is_verbose = argc > 3;
    this_case = is_verbose ? atoi(argv[3]) : 0;
    end_case = is_verbose ? this_case + 1 : file.st_size / CASE_WORDS / 4;
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < COUNT(signals); i++) {
        sigaction(signals[i], &action, NULL);
    }
    __builtin_trap();
}
