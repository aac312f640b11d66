/*
 * A signal must end every kind of loop, and see the registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

/* Each spins with RBX counting, and R11 a constant. */
#define LOOP(name, code) \
    asm(".text\n" #name ": xor %ebx, %ebx; mov $0x1234, %r11d\n" code "\n")

LOOP(jump, "1: inc %rbx; jmp 1b");
LOOP(branch, "1: add $1, %rbx; jnz 1b");
LOOP(side_exit, "1: add $1, %rbx; jnz 2f; ud2; 2: jmp 1b");
LOOP(across_pages, "1: inc %rbx; jmp 2f; .skip 4096; 2: jmp 1b");
LOOP(indirect, "lea 1f(%rip), %rax; 1: inc %rbx; jmp *%rax");
LOOP(calls, "1: inc %rbx; call 2f; 2: pop %rax; call 3f; 3: pop %rax; jmp 1b");
LOOP(only_calls, "push %rax; 1: pop %rax; inc %rbx; call 1b");
LOOP(only_indirect_calls,
     "lea 1f(%rip), %rcx; push %rax; 1: pop %rax; inc %rbx; call *%rcx");
LOOP(only_returns, "call 2f; 1: inc %rbx; sub $8, %rsp; 2: ret");
LOOP(counted, "xor %ecx, %ecx; 1: inc %rbx; loop 1b");

typedef void Loop(void);
Loop jump, branch, side_exit, across_pages, indirect, calls, only_calls,
     only_indirect_calls, only_returns, counted;

static sigjmp_buf escape;

static void on_alarm(int signal, siginfo_t *info, void *context)
{
    const greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

    /* Wait until the loop has surely been linked. */
    if (regs[REG_R11] == 0x1234 && regs[REG_RBX] > 1000) {
        siglongjmp(escape, 1);
    }
}

int main(void)
{
    static Loop *const loops[] = {
        jump, branch, side_exit, across_pages, indirect, calls, only_calls,
        only_indirect_calls, only_returns, counted,
    };
    /* The handler's frame must not cover what the loops left on the stack. */
    static char stack[65536];
    static int i;   /* static, to survive longjmp */
    struct sigaction action = {
        .sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO | SA_ONSTACK,
    };

    sigaltstack(&(stack_t) { stack, .ss_size = sizeof(stack) }, NULL);
    sigaction(SIGALRM, &action, NULL);
    for (i = 0; i < sizeof(loops) / sizeof(*loops); i++) {
        if (!sigsetjmp(escape, 1)) {
            setitimer(ITIMER_REAL,
                      &(struct itimerval) { { 0, 20000 }, { 0, 20000 } }, NULL);
            loops[i]();
        }
        setitimer(ITIMER_REAL, &(struct itimerval) {}, NULL);
        printf("left loop %d\n", i);
    }
    return 0;
}
