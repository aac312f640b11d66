/*
 * A thread's stack of return addresses, which is also how it is interrupted
 *
 * Generated code polls by touching the stack, and a thread that is wanted has
 * its stack made inaccessible. See docs/translation.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_RETURN_STACK_H
#define QEMU_LID_TCG_RETURN_STACK_H

typedef struct ReturnEntry {
    uint64_t guest;
    const void *host;
} ReturnEntry;

typedef struct ReturnStack {
    ReturnEntry *top;   /* as of the last time that generated code was left */
    ReturnEntry *start; /* a guard page lies below */
    void *area;         /* the mapping that holds both */
    bool is_closed;     /* it may be inaccessible */
    bool is_stale;      /* it may lead to code that has been invalidated */
    bool is_being_filled, must_close_again;
} ReturnStack;

#define RETURN_STACK_SIZE (64 * 1024)
#define RETURN_STACK_ALIGN RETURN_STACK_SIZE

/* If set, the stack is really a ring of code addresses, and starts as this. */
extern const void *return_stack_filler;

/* The entry that is never popped. Its guest address is negative. */
static inline ReturnEntry *return_stack_bottom(const ReturnStack *stack)
{
    return (void *)stack->start + RETURN_STACK_SIZE - 2 * sizeof(ReturnEntry);
}

/* For the stack's own thread. The first returns true if it was closed. */
bool return_stack_open(ReturnStack *stack);
void return_stack_force_open(ReturnStack *stack);
void return_stack_empty(ReturnStack *stack);
void return_stack_free(ReturnStack *stack);
/* Lets the filling of a ring go on, if the fault is because it was closed. */
bool return_stack_absorb_fault(ReturnStack *stack, const void *at);

/* For any thread, and safe in a signal handler. */
void return_stack_close(ReturnStack *stack);

static inline bool return_stack_has(const ReturnStack *stack, const void *at)
{
    return (size_t)(at - (void *)stack->start) < RETURN_STACK_SIZE;
}

static inline bool return_stack_overflows_to(const ReturnStack *stack,
                                             const void *at)
{
    return at == stack->start - 1 || at == &stack->start[-1].host;
}

#endif
