/*
 * Runs each case twice: undisturbed, and with a fault that the handler cures.
 * Prints those where the fault shows changed state, or changes the result.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define PAGE 65536      /* a whole page on any host */
#define ARITHMETIC_FLAGS 0x8d5

/* A case returns RAX, RCX, RDX and the flags. */
typedef struct State {
    long rax, rcx, rdx, flags;
    char memory[64];
} State;

typedef struct Case {
    const char *name;
    void (*before)(void *memory, State *state);     /* omits the access */
    void (*run)(void *memory, State *state);
} Case;

/* Made by test_signals.py. The last is empty. */
typedef const Case *Cases(void);
Cases first_case;

static char *page;
static State at_fault;
static int faults;

static void cure(int signal, siginfo_t *info, void *context)
{
    const greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

    at_fault = (State) {
        regs[REG_RAX], regs[REG_RCX], regs[REG_RDX],
        regs[REG_EFL] & ARITHMETIC_FLAGS,
    };
    faults++;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static State run(void (*code)(void *, State *), int protection)
{
    State state = { 0x7fffff0010000cc0, 0x8000000010000903, 0 };

    memset(page, 0x35, sizeof(state.memory));
    mprotect(page, PAGE, protection);
    code(page, &state);
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
    state.flags &= ARITHMETIC_FLAGS;
    memcpy(state.memory, page, sizeof(state.memory));
    return state;
}

int main(void)
{
    struct sigaction action = { .sa_sigaction = cure, .sa_flags = SA_SIGINFO };

    page = mmap((void *)0x10000000, PAGE, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    sigaction(SIGSEGV, &action, NULL);
    for (const Case *c = first_case(); c->name; c++) {
        State before = run(c->before, PROT_READ | PROT_WRITE);
        State expected = run(c->run, PROT_READ | PROT_WRITE);

        for (int protection = 0; protection <= PROT_READ; protection++) {
            State actual;

            at_fault = before;
            actual = run(c->run, protection);
            if (memcmp(&at_fault, &before, 4 * sizeof(long))) {
                printf("at the fault: %s\n", c->name);
            }
            if (memcmp(&actual, &expected, sizeof(actual))) {
                printf("afterwards: %s\n", c->name);
            }
        }
    }
    printf("%d faults\n", faults);
    return 0;
}
