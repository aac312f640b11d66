/*
 * MOVS and STOS, when they go forward and are short
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

/* From 32 elements on, TCG's code goes a page at a time. */
#define SHORT_COUNT_BITS 5

static void move_element(const InsnDetail *d)
{
    int step = memop_size(d->size);

    may_fault();
    if (d->op == DO_MOVS) {
        access_at(LOAD, d->size, T0, RSI, 0);
    }
    access_moving(STORE, d->size, d->op == DO_MOVS ? T0 : RAX, RDI, step,
                  POST_INDEX);
    if (d->op == DO_MOVS) {
        add_small(ADD, MO_64, RSI, RSI, step);
    }
}

/* x86 does not order the elements among themselves. */
void emit_string(const InsnDetail *d)
{
    const Test is_zero = { IS_ZERO, false, RCX, MO_64 };
    const Test is_not_zero = { IS_ZERO, true, RCX, MO_64 };
    Label *general = way_to(NULL, emitter.insn->pc);
    Label *again = new_label(), *done = new_label();

    access_at(LOAD, MO_32, T0, ENV, ENV_OFFSET(df));
    branch_if((Test) { BIT_IS_CLEAR, true, T0, 31 }, general);
    if (d->repeats) {
        shift_by(LSR, MO_64, T0, RCX, SHORT_COUNT_BITS);
        branch_if((Test) { IS_ZERO, true, T0, MO_64 }, general);
    }
    emitter.needed = ALL_CLASSES;
    for (uint32_t left = d->writes; left; left &= left - 1) {
        define(ctz32(left), 64);
    }
    if (must_order()) {
        put(DMB_ISHST);
    }
    if (d->repeats) {
        branch_if(is_zero, done);
    }
    place_label(again);
    move_element(d);
    if (d->repeats) {
        add_small(SUB, MO_64, RCX, RCX, 1);
        branch_if(is_not_zero, again);
    }
    place_label(done);
    if (must_order() && d->op == DO_MOVS) {
        put(DMB_ISHLD);
    }
}
