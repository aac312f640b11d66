/*
 * Prints the registers and flags that a fault handler sees.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

#define ARITHMETIC 0x8d5
#define LOGICAL 0x8c5   /* AF is undefined */
#define SHIFT 0x0c5     /* and so is OF */
#define MULTIPLY 0x801

typedef struct Case {
    void (*run)(long a, long b, long *memory);
    long defined_flags;
} Case;

#define STRING(x) #x
#define CASE(flags, code) \
    asm(".pushsection cases, \"aw\"; .quad 9f, " STRING(flags) "; .popsection" \
        "; .text; 9: mov %rdi, %rax; mov %rsi, %rbx; mov %rdi, %r9" \
        "; mov %rsp, %r8; mov %rsi, %r15; xor %ecx, %ecx; " code \
        "; ud2")

/* Ways to reach a fault, after the instruction that sets the flags. */
#define CASES(flags, code) \
    CASE(flags, code "; mov (%rcx), %rax; xor %eax, %eax"); \
    CASE(flags, code "; mov $1, %eax; mov %rcx, %r9; lea 1(%r15), %r15" \
         "; mov %rax, %rbx; add %rax, (%rcx)"); \
    CASE(flags, code "; jb 1f; nop; 1: cmp (%rcx), %rbx"); \
    CASE(flags, code "; jmp 1f; 1: mov %rbx, %r9; mov (%rcx), %eax; sub %eax," \
         " %ebx"); \
    CASE(flags, code "; call 1f; 1: setc (%rcx)"); \
    CASE(flags, code "; cmovc %rbx, %rax; cltq; movups (%rcx), %xmm0"); \
    CASE(flags, code "; push %rax; push %rbx; pop %r15; push (%rcx)"); \
    CASE(flags, code "; movaps 1(%rdx), %xmm0"); \
    CASE(flags, code "; fldt (%rcx)")

CASES(ARITHMETIC, "cmp %rbx, %rax");
CASES(ARITHMETIC, "cmp %r15d, %r9d");
CASES(ARITHMETIC, "cmp $-3, %al");
CASES(ARITHMETIC, "cmp $0x12345678, %rax");
CASES(ARITHMETIC, "cmp (%rdx), %bx");
CASES(ARITHMETIC, "cmpq $1, (%rdx)");
CASES(ARITHMETIC, "add %rbx, %rax");
CASES(ARITHMETIC, "add %eax, %eax");
CASES(ARITHMETIC, "add %rax, (%rdx)");
CASES(ARITHMETIC, "sub $128, %r9d");
CASES(ARITHMETIC, "sub (%rdx), %r15");
CASES(ARITHMETIC, "cmp %rbx, %rax; inc %r9");
CASES(LOGICAL, "test %eax, %eax");
CASES(LOGICAL, "test %rbx, %r9");
CASES(LOGICAL, "or $0x80, %eax");
CASES(LOGICAL, "xor %ebx, %ebx");
CASES(SHIFT, "shl $3, %eax");
CASES(SHIFT, "sar $33, %r9");
CASES(MULTIPLY, "imul %ebx, %eax");
CASES(MULTIPLY, "imul $77, %r9, %r15");

extern const Case __start_cases[], __stop_cases[];
static const Case *current;
static sigjmp_buf escape;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    const greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

    printf("%td: +%lld flags %llx, stack %lld, %llx %llx %llx %llx\n",
           current - __start_cases, regs[REG_RIP] - (greg_t)current->run,
           regs[REG_EFL] & current->defined_flags, regs[REG_RSP] - regs[REG_R8],
           regs[REG_RAX], regs[REG_RBX], regs[REG_R9], regs[REG_R15]);
    siglongjmp(escape, 1);
}

int main(void)
{
    static const long inputs[][2] = {
        { 1, 1 }, { -3, 5 }, { 0x7fffffff, -1 }, { 1l << 63, 0x180000000 },
    };
    static long memory[4] __attribute__((aligned(16)));
    struct sigaction action = {
        .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO,
    };

    sigaction(SIGSEGV, &action, NULL);
    for (current = __start_cases; current < __stop_cases; current++) {
        for (volatile int i = 0; i < sizeof(inputs) / sizeof(*inputs); i++) {
            memory[0] = inputs[i][1];
            if (!sigsetjmp(escape, 1)) {
                current->run(inputs[i][0], inputs[i][1], memory);
            }
        }
    }
    return 0;
}
