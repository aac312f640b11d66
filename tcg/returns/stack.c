/*
 * A thread's stack of return addresses, which is also how it is interrupted
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/atomic.h"
#include "qemu/error-report.h"
#include "tcg/returns/stack.h"

/* Not canonical, and nothing that a stray return is likely to find. */
#define NO_RETURN_ADDRESS 0x9e3779b97f4a7c15ull

#define AREA_SIZE (RETURN_STACK_ALIGN + RETURN_STACK_SIZE)

const void *return_stack_filler;

/* Those of threads that have ended. Mapping one is a fifth of a start. */
static void *spare_areas[8];

static void set_protection(ReturnStack *stack, int protection)
{
    int saved_errno = errno;

    mprotect(stack->start, RETURN_STACK_SIZE, protection);
    errno = saved_errno;
}

/* Once other threads can close the stack, touching it may fault. */
static void mark_bottom(ReturnEntry *start)
{
    ReturnStack unseen = { .start = start };

    set_protection(&unseen, PROT_READ | PROT_WRITE);
    return_stack_bottom(&unseen)->guest = NO_RETURN_ADDRESS;
}

static void *new_area(void)
{
    for (int i = 0; i < ARRAY_SIZE(spare_areas); i++) {
        void *area = qatomic_xchg(&spare_areas[i], NULL);

        if (area) {
            return area;
        }
    }
    return mmap(NULL, AREA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void allocate(ReturnStack *stack)
{
    void *area = new_area();
    ReturnEntry *start = QEMU_ALIGN_PTR_UP(area + 1, RETURN_STACK_ALIGN);

    if (area == MAP_FAILED) {
        error_report("cannot map a thread's return stack: %s", strerror(errno));
        exit(EXIT_FAILURE);
    }
    mark_bottom(start);
    qatomic_set(&stack->is_closed, true);
    qatomic_set(&stack->is_stale, true);
    stack->area = area;
    qatomic_set_mb(&stack->start, start);
}

/* Another thread may close it again at any moment. */
static void open_while_closed(ReturnStack *stack)
{
    while (qatomic_xchg(&stack->is_closed, false)) {
        set_protection(stack, PROT_READ | PROT_WRITE);
    }
}

bool return_stack_open(ReturnStack *stack)
{
    bool was_closed;

    if (unlikely(!stack->start)) {
        allocate(stack);
    }
    was_closed = qatomic_read(&stack->is_closed);
    if (unlikely(was_closed)) {
        open_while_closed(stack);
    }
    if (unlikely(qatomic_read(&stack->is_stale))) {
        qatomic_set_mb(&stack->is_stale, false);
        return_stack_empty(stack);
    }
    return was_closed;
}

/* The flag may be clear, if opening and closing have overlapped. */
void return_stack_force_open(ReturnStack *stack)
{
    qatomic_set(&stack->is_closed, true);
    open_while_closed(stack);
}

/* Its slots would otherwise lead to code that is gone, or of another mode. */
static void fill_ring(ReturnStack *stack, const void *filler)
{
    const void **slots = (void *)stack->start;

    qatomic_set(&stack->is_being_filled, true);
    signal_barrier();
    for (int i = 0; i < RETURN_STACK_SIZE / sizeof(*slots); i++) {
        slots[i] = filler;
    }
    signal_barrier();
    qatomic_set(&stack->is_being_filled, false);
    if (qatomic_xchg(&stack->must_close_again, false)) {
        return_stack_close(stack);
    }
}

bool return_stack_absorb_fault(ReturnStack *stack, const void *at)
{
    if (!stack->is_being_filled || !return_stack_has(stack, at)) {
        return false;
    }
    return_stack_force_open(stack);
    stack->must_close_again = true;
    return true;
}

void return_stack_empty(ReturnStack *stack)
{
    stack->top = return_stack_bottom(stack);
    if (return_stack_filler) {
        fill_ring(stack, return_stack_filler);
    }
}

void return_stack_free(ReturnStack *stack)
{
    if (!stack->start) {
        return;
    }
    for (int i = 0; i < ARRAY_SIZE(spare_areas); i++) {
        if (!qatomic_cmpxchg(&spare_areas[i], NULL, stack->area)) {
            return;
        }
    }
    munmap(stack->area, AREA_SIZE);
}

void return_stack_close(ReturnStack *stack)
{
    if (qatomic_read(&stack->start) && !qatomic_xchg(&stack->is_closed, true)) {
        set_protection(stack, PROT_NONE);
    }
}
