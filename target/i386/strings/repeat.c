/*
 * REP MOVS and REP STOS, a page at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"

#define HELPER_H "target/i386/strings/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/*
 * These do what they can and leave the rest to the translated loop. A step
 * stays within one page of each operand and touches its first element first,
 * so that a fault finds the registers and the address exact.
 */

static bool may_continue(CPUX86State *env)
{
    return env->regs[R_ECX] && env->df > 0 &&
           !cpu_loop_exit_requested(env_cpu(env));
}

/* In bytes. An element that crosses a page is a step of its own. */
static size_t step_length(CPUX86State *env, MemOp size, uint64_t limit)
{
    uint64_t room = MIN(-(env->regs[R_EDI] | TARGET_PAGE_MASK), limit);

    return MIN(MAX(room >> size, 1), env->regs[R_ECX]) << size;
}

static void advance(CPUX86State *env, MemOp size, size_t length)
{
    env->regs[R_EDI] += length;
    env->regs[R_ECX] -= length >> size;
}

static void store_element(void *to, MemOp size, uint64_t value)
{
    stn_he_p(to, 1 << size, value);
    barrier();
}

void helper_bulk_movs(CPUX86State *env, uint32_t size)
{
    /* Copying forward onto itself repeats a pattern; memmove would not. */
    uint64_t distance = env->regs[R_EDI] - env->regs[R_ESI];
    size_t first = 1 << size;

    while (may_continue(env) && distance >= 64) {
        uint64_t room = -(env->regs[R_ESI] | TARGET_PAGE_MASK);
        size_t length = step_length(env, size, MIN(room, distance));
        void *to = g2h_untagged(env->regs[R_EDI]);
        void *from = g2h_untagged(env->regs[R_ESI]);

        set_helper_retaddr(GETPC());
        store_element(to, size, ldn_he_p(from, first));
        memmove(to + first, from + first, length - first);
        clear_helper_retaddr();
        env->regs[R_ESI] += length;
        advance(env, size, length);
    }
}

void helper_bulk_stos(CPUX86State *env, uint32_t size)
{
    uint64_t value = extract64(env->regs[R_EAX], 0, 8 << size);
    bool is_one_byte = value == extract64((uint8_t)value * (UINT64_MAX / 0xff),
                                          0, 8 << size);

    while (may_continue(env) && is_one_byte) {
        size_t length = step_length(env, size, UINT64_MAX);
        void *to = g2h_untagged(env->regs[R_EDI]);

        set_helper_retaddr(GETPC());
        store_element(to, size, value);
        memset(to, value, length);
        clear_helper_retaddr();
        advance(env, size, length);
    }
}
