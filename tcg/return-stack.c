/*
 * A thread's stack of return addresses, which is also how it is interrupted
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/error-report.h"
#include "tcg/return-stack.h"

static void set_protection(ReturnStack *stack, int protection)
{
    int saved_errno = errno;

    mprotect(stack->start, RETURN_STACK_SIZE, protection);
    errno = saved_errno;
}

static void allocate(ReturnStack *stack)
{
    size_t guard = qemu_real_host_page_size();
    void *area = mmap(NULL, guard + RETURN_STACK_SIZE, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (area == MAP_FAILED) {
        error_report("cannot map a thread's return stack: %s", strerror(errno));
        exit(EXIT_FAILURE);
    }
    qatomic_set(&stack->is_closed, true);
    qatomic_set(&stack->is_stale, true);
    qatomic_set_mb(&stack->start, area + guard);
}

bool return_stack_open(ReturnStack *stack)
{
    bool was_closed = false;

    if (unlikely(!stack->start)) {
        allocate(stack);
    }
    /* Another thread may close it in between. */
    while (unlikely(qatomic_read(&stack->is_closed))) {
        qatomic_set_mb(&stack->is_closed, false);
        set_protection(stack, PROT_READ | PROT_WRITE);
        was_closed = true;
    }
    if (unlikely(qatomic_read(&stack->is_stale))) {
        qatomic_set_mb(&stack->is_stale, false);
        return_stack_empty(stack);
    }
    return was_closed;
}

void return_stack_empty(ReturnStack *stack)
{
    stack->top = return_stack_bottom(stack);
    stack->top->guest = BIT_ULL(63);
}

void return_stack_free(ReturnStack *stack)
{
    size_t guard = qemu_real_host_page_size();

    if (stack->start) {
        munmap((void *)stack->start - guard, guard + RETURN_STACK_SIZE);
    }
}

void return_stack_close(ReturnStack *stack)
{
    if (qatomic_read(&stack->start) && !qatomic_xchg(&stack->is_closed, true)) {
        set_protection(stack, PROT_NONE);
    }
}

void return_stack_invalidate(ReturnStack *stack)
{
    qatomic_set(&stack->is_stale, true);
    return_stack_close(stack);
}
