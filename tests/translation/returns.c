/*
 * Returns that do not match their calls, and targets that are not code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define NOINLINE __attribute__((noipa))
#define ROUNDS 50

asm(".text\n"
    /* Returns to one of two places, chosen by its argument. */
    "redirected: call 1f\n"
    "   mov $1, %eax; ret\n"
    "2: mov $2, %eax; ret\n"
    "1: test $1, %edi; jz 3f\n"
    "   lea 2b(%rip), %rax; mov %rax, (%rsp)\n"
    "3: ret\n"
    /* A call that never returns, and a return that was never called. */
    "unpaired: call 1f\n"
    "1: pop %rax; lea 2f(%rip), %rax; push %rax; ret\n"
    "2: lea 3(%rdi), %eax; ret\n"
    /* Calls with an odd stack pointer, and RET with a count. */
    "odd_stack: sub $3, %rsp; push %rdi; call 1f; add $3, %rsp; ret\n"
    "1: mov 8(%rsp), %eax; ret $8\n"
    "big_pop: sub $0x8008, %rsp; call 1f; mov $7, %eax; ret\n"
    "1: ret $0x8008\n");
int redirected(int), unpaired(int), odd_stack(int), big_pop(void);

static sigjmp_buf escape;
static ucontext_t contexts[2];
static uint64_t sum;
static uintptr_t attempt;     /* static, to survive longjmp */

static NOINLINE uint64_t recurse(int depth, int escapes)
{
    if (!depth && escapes) {
        siglongjmp(escape, 1);
    }
    if (depth) {
        /* Two call sites share the slots of the return ring. */
        sum += depth % 3 ? recurse(depth - 1, escapes) * 3
                         : recurse(depth - 1, escapes) ^ 5;
    }
    return sum + depth;
}

static NOINLINE void yield_from(int self, int depth)
{
    if (depth) {
        yield_from(self, depth - 1);
    } else {
        swapcontext(&contexts[self], &contexts[!self]);
    }
    sum = sum * 31 + self + depth;
}

static void coroutine(void)
{
    for (int i = 0; ; i++) {
        yield_from(1, i % 7);
    }
}

static void run_coroutines(void)
{
    static char stack[65536];

    getcontext(&contexts[1]);
    contexts[1].uc_stack = (stack_t) { stack, .ss_size = sizeof(stack) };
    makecontext(&contexts[1], coroutine, 0);
    for (int i = 0; i < ROUNDS; i++) {
        yield_from(0, i % 5);
    }
}

static void on_bad_target(int signal, siginfo_t *info, void *context)
{
    ucontext_t *state = context;

    sum += (uintptr_t)info->si_addr + state->uc_mcontext.gregs[REG_RIP];
    siglongjmp(escape, 1);
}

static void call_bad_targets(void)
{
    struct sigaction action = {
        .sa_sigaction = on_bad_target, .sa_flags = SA_SIGINFO,
    };

    sigaction(SIGSEGV, &action, NULL);
    for (attempt = 0; attempt < 3; attempt++) {
        if (!sigsetjmp(escape, 1)) {
            ((void (*)(void))attempt)();
        }
    }
}

/* More targets than the lookup table has slots. */
static void call_many_targets(void)
{
    const int count = 20000, size = 8;
    uint8_t *code = mmap(NULL, count * size, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (int i = 0; i < count; i++) {
        code[i * size] = 0xb8;      /* mov $i, %eax */
        memcpy(code + i * size + 1, &i, 4);
        code[i * size + 5] = 0xc3;  /* ret */
    }
    for (int i = 0; i < 3 * count; i++) {
        sum = sum * 3 + ((int (*)(void))(code + i * 7 % count * size))();
    }
}

static void report(const char *name)
{
    printf("%s %lx\n", name, sum);
    sum = 0;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < ROUNDS; i++) {
        sum = sum * 5 + redirected(i / 3) + unpaired(i) + odd_stack(i);
        sum += big_pop();
    }
    report("rewritten");
    recurse(30000, 0);
    report("deep");
    for (attempt = 0; attempt < ROUNDS; attempt++) {
        if (!sigsetjmp(escape, 0)) {
            recurse(attempt, attempt % 2);
        }
    }
    report("longjmp");
    run_coroutines();
    report("coroutines");
    call_bad_targets();
    report("bad targets");
    if (argc > 1) {
        call_many_targets();
        report("many targets");
    }
    return 0;
}
