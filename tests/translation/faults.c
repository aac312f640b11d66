/*
 * Prints the registers and flags that a fault handler sees.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

typedef struct Case {
    void (*run)(long a, long b, long *memory);
    long defined_flags;
} Case;

/* In faults.S. The last is empty. */
typedef const Case *Cases(void);
Cases first_case;

static const Case *current;
static sigjmp_buf escape;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    const greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

    printf("%td: +%lld flags %llx, stack %lld, %llx %llx %llx %llx\n",
           current - first_case(), regs[REG_RIP] - (greg_t)current->run,
           regs[REG_EFL] & current->defined_flags, regs[REG_RSP] - regs[REG_R8],
           regs[REG_RAX], regs[REG_RBX], regs[REG_R9], regs[REG_R15]);
    siglongjmp(escape, 1);
}

int main(void)
{
    static const long inputs[][2] = {
        { 1, 1 }, { -3, 5 }, { 0x7fffffff, -1 }, { 1l << 63, 0x180000000 },
    };
    static int i;   /* static, to survive longjmp */
    static long memory[4] __attribute__((aligned(16)));
    struct sigaction action = {
        .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO,
    };

    sigaction(SIGSEGV, &action, NULL);
    for (current = first_case(); current->run; current++) {
        for (i = 0; i < sizeof(inputs) / sizeof(*inputs); i++) {
            memory[0] = inputs[i][1];
            if (!sigsetjmp(escape, 1)) {
                current->run(inputs[i][0], inputs[i][1], memory);
            }
        }
    }
    return 0;
}
