/*
 * Prints the state that signal handlers start with, and that they leave.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define TF 0x100
#define DF 0x400
#define RF 0x10000

typedef struct State {
    uint8_t legacy[512];    /* from FXSAVE */
    uint64_t ymm7[4];
    uint64_t flags;
} __attribute__((aligned(16))) State;

State in_handler, afterwards;
static greg_t saved_flags, trap;
static int code, skip, drops_fp_state;

/* Clears DF only after it has looked. */
#define SAVE(state) \
    "fxsave " state "(%rip); vmovdqu %ymm7, " state "+512(%rip);" \
    "pushf; pop " state "+544(%rip); cld;"

typedef void Handler(int signal, siginfo_t *info, void *context);
Handler enter_handler;
asm("enter_handler:" SAVE("in_handler") "fldpi; jmp handler");

void handler(int signal, siginfo_t *info, void *context)
{
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;

    saved_flags = machine->gregs[REG_EFL];
    trap = machine->gregs[REG_TRAPNO];
    code = info->si_code;
    machine->gregs[REG_EFL] &= ~TF;
    machine->gregs[REG_RIP] += skip;
    if (drops_fp_state) {
        machine->fpregs = NULL;
    }
}

typedef void Cause(void);

/* Each runs its instructions with nothing in its default state. */
#define DEFINE_CAUSE(name, instructions) \
    Cause name; \
    asm(#name ": fninit; push $0xf7f; fldcw (%rsp);" \
        "movl $0xffa1, (%rsp); ldmxcsr (%rsp); fld1; fldz;" \
        "vpcmpeqb %ymm7, %ymm7, %ymm7; xor %eax, %eax; std;" \
        instructions ";" SAVE("afterwards") \
        "fninit; movl $0x1f80, (%rsp); ldmxcsr (%rsp); pop %rax; ret")

DEFINE_CAUSE(breakpoint, "int3");
DEFINE_CAUSE(page_fault, "mov (%rax), %eax");
DEFINE_CAUSE(undefined, "ud2");
DEFINE_CAUSE(division, "div %eax");
DEFINE_CAUSE(privileged, "hlt");
DEFINE_CAUSE(single_step, "pushf; orl $0x100, (%rsp); popf; nop");
DEFINE_CAUSE(sent, "mov $39, %eax; syscall; mov %eax, %edi; mov $10, %esi;"
                   "mov $62, %eax; syscall");

static void print_state(const char *name, const State *state)
{
    uint64_t x87, st1;
    uint32_t mxcsr;

    memcpy(&x87, state->legacy, 8);
    memcpy(&mxcsr, state->legacy + 24, 4);
    memcpy(&st1, state->legacy + 48, 8);
    printf("  %s: flags %lx, x87 %lx %lx, mxcsr %x, ymm %lx %lx\n", name,
           state->flags & (TF | DF), x87 & 0xffffffffff, st1, mxcsr,
           state->ymm7[0], state->ymm7[3]);
}

static void try(const char *name, Cause *cause, int length)
{
    skip = length;
    cause();
    printf("%s: trap %lld, code %d, flags %llx\n", name, trap, code,
           saved_flags & (TF | DF | RF));
    print_state("handler", &in_handler);
    print_state("afterwards", &afterwards);
}

static atomic_int raising_is_done;

static void handle(int number, void (*function)(int))
{
    sigaction(number, &(struct sigaction) { .sa_handler = function }, NULL);
}

static void do_nothing(int signal)
{
}

static void *raise_often(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        raise(SIGUSR2);
    }
    raising_is_done = 1;
    return NULL;
}

static void change_action_meanwhile(void)
{
    pthread_t thread;

    handle(SIGUSR2, do_nothing);
    pthread_create(&thread, NULL, raise_often, NULL);
    while (!raising_is_done) {
        handle(SIGUSR2, SIG_IGN);
        handle(SIGUSR2, do_nothing);
    }
    pthread_join(thread, NULL);
    puts("survived");
}

int main(int argc, char **argv)
{
    static const int signals[] = { SIGTRAP, SIGSEGV, SIGILL, SIGFPE, SIGUSR1 };
    struct sigaction action = {
        .sa_sigaction = enter_handler, .sa_flags = SA_SIGINFO,
    };

    if (argc > 1) {
        change_action_meanwhile();
        return 0;
    }
    for (int i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
        sigaction(signals[i], &action, NULL);
    }
    try("breakpoint", breakpoint, 0);
    try("page fault", page_fault, 2);
    try("undefined", undefined, 2);
    try("division", division, 2);
    try("privileged", privileged, 1);
    try("single step", single_step, 0);
    try("sent", sent, 0);
    drops_fp_state = 1;
    try("no FP state", breakpoint, 0);

    action.sa_flags |= SA_RESETHAND;
    sigaction(SIGUSR1, &action, NULL);
    try("once", sent, 0);
    sigaction(SIGUSR1, NULL, &action);
    printf("reset: %d\n", action.sa_handler == SIG_DFL);
    return 0;
}
