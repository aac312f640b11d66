/*
 * String instructions and divisions, at the edges of their shortcuts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#define SIZE 65536
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

typedef void Repeat(void *to, void *from, long value, long count);
typedef void Divide(long *result, long divisor, long high, long low);

#define REPEAT(name, insn) \
    Repeat name; \
    asm(".text\n" #name ": mov %rdx, %rax; " insn "; cld; ret")
#define DIVIDE(name, insn) \
    Divide name; \
    asm(".text\n" #name ": mov %rcx, %rax; " insn \
        "; mov %rax, (%rdi); mov %rdx, 8(%rdi); ret")

REPEAT(copy_bytes, "rep movsb");
REPEAT(copy_words, "rep movsq");
REPEAT(copy_down, "std; rep movsl");
REPEAT(fill_bytes, "rep stosb");
REPEAT(fill_words, "rep stosq");
DIVIDE(div32, "div %esi");
DIVIDE(div64, "div %rsi");
DIVIDE(idiv32, "idiv %esi");
DIVIDE(idiv64, "idiv %rsi");
DIVIDE(div_by_result, "div %rax");

static uint8_t *memory;
static sigjmp_buf escape;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    const greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (signal == SIGSEGV) {
        printf("fault at %td, %lld left, at %lld ",
               (uint8_t *)info->si_addr - memory, regs[REG_RCX],
               regs[REG_RDI] - (greg_t)memory);
    } else {
        printf("trap %llx %llx\n", regs[REG_RAX], regs[REG_RDX]);
    }
    siglongjmp(escape, 1);
}

static void try_repeat(Repeat *repeat, const long *arguments)
{
    uint64_t *words = (uint64_t *)memory, hash = 0;

    for (int i = 0; i < SIZE / 8; i++) {
        words[i] = i * 0x9e3779b97f4a7c15;
    }
    if (!sigsetjmp(escape, 1)) {
        repeat(memory + arguments[0], memory + arguments[1], arguments[2],
               arguments[3]);
    }
    for (int i = 0; i < SIZE / 8; i++) {
        hash = hash * 31 + words[i];
    }
    printf("%lx\n", hash);
}

static void try_divide(Divide *divide, long divisor, long high, long low)
{
    long result[2];

    if (!sigsetjmp(escape, 1)) {
        divide(result, divisor, high, low);
        printf("%lx %lx\n", result[0], result[1]);
    }
}

int main(void)
{
    static Repeat *const repeats[] = {
        copy_bytes, copy_words, copy_down, fill_bytes, fill_words,
    };
    /* To, from, value and count. The last two run into a closed page. */
    static const long strings[][4] = {
        { 30001, 9003, 0, 2000 }, { 9003, 30001, -1, 2000 },
        { 9001, 9000, 0x1ff, 900 }, { 9100, 9000, 7, 900 },
        { 9000, 9001, 0, 900 }, { 9000, 9000, 0, 31 }, { 9000, 100, 0, 0 },
        { SIZE - 808, 9000, 0, 1000 }, { 9000, SIZE - 808, 0, 1000 },
    };
    static Divide *const divides[] = {
        div32, div64, idiv32, idiv64, div_by_result,
    };
    static const long values[] = {
        0, -1, 7, -7, 0x80000000, 0x500000003, INT64_MIN,
    };
    struct sigaction action = {
        .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO,
    };

    memory = mmap(NULL, 2 * SIZE, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + SIZE, SIZE, PROT_NONE);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    for (int i = 0; i < COUNT(repeats) * COUNT(strings); i++) {
        try_repeat(repeats[i / COUNT(strings)], strings[i % COUNT(strings)]);
    }
    for (int i = 0, n = COUNT(values); i < COUNT(divides) * n * n * n; i++) {
        try_divide(divides[i / n / n / n], values[i / n / n % n],
                   values[i / n % n], values[i % n]);
    }
    return 0;
}
