/*
 * Multiplication and division, of 32 and 64 bits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

void emit_imul(const InsnDetail *d)
{
    Flags flags = { .op = CC_OP_MULB + d->size, .combine = COMBINE_IMUL };
    Reg a, b, result;

    read_sources(d, &a, &b);
    result = result_register(d, a, 64);
    flags.a = keep(d, a, result, FLAGS_A);
    if (b != CONSTANT) {
        flags.b = b == a ? flags.a : keep(d, b, result, FLAGS_B);
    } else if (is_observed(d) && !flags_take_constant(d->immediate)) {
        flags.b = b = spare(FLAGS_B);
        load_constant(b, unsigned_immediate(d));
    } else {
        flags.b = CONSTANT;
        flags.constant = sextract64(d->immediate, 0, 13);
        b = constant(unsigned_immediate(d), T0);
    }
    op(MUL, d->size, result, a, b);
    set_flags(flags, 0);
}

static void multiply_to_pair(uint32_t high_insn, Reg high, Reg low, Reg a,
                             Reg b)
{
    if (high == low) {
        op(high_insn, MO_64, high, a, b);
    } else if (low != a && low != b) {
        op(MUL, MO_64, low, a, b);
        op(high_insn, MO_64, high, a, b);
    } else {
        Reg early = high == a || high == b ? T1 : high;

        op(high_insn, MO_64, early, a, b);
        op(MUL, MO_64, low, a, b);
        mov(MO_64, high, early);
    }
}

/* The high half goes to dst, and the low one to extra. */
void emit_wide_product(const InsnDetail *d)
{
    bool is_signed = d->op == DO_IMUL_WIDE;
    Reg a = read_operand(&d->a, T0), b = d->b.reg;
    Reg high = d->dst.reg, low = d->extra.reg, excess = high;

    define(high, width_of(d->size));
    define(low, width_of(d->size));
    if (d->size == MO_64) {
        multiply_to_pair(is_signed ? SMULH : UMULH, high, low, a, b);
    } else {
        op(is_signed ? SMULL : UMULL, MO_64, T1, a, b);
        mov(MO_32, low, T1);
        shift_by(LSR, MO_64, high, T1, 32);
    }
    if (is_signed && is_observed(d)) {
        excess = spare(FLAGS_B);
        op_shifted(EOR, d->size, excess, high, low, ASR, width_of(d->size) - 1);
    }
    if (d->sets_flags) {
        set_flags((Flags) { .op = CC_OP_MULB + d->size, .a = low, .b = excess },
                  0);
    }
}

static void divide_slowly(const Aside *aside)
{
    const InsnDetail *d = &aside->insn->detail;

    mov(MO_64, SUM, aside->argument);
    call_helper((d->op == DO_IDIV ? HELPER_IDIV_32 : HELPER_DIV_32) +
                (d->size == MO_64));
    put_to(CBZ | IF_NOT_ZERO | T1, aside->then);
    put_to(JUMP, replay_from(aside->insn->pc, 1));
}

/* Inline code takes a dividend of one register, and cannot overflow. */
void emit_divide(const InsnDetail *d)
{
    Reg divisor = read_operand(&d->a, SUM);
    bool is_signed = d->op == DO_IDIV;
    bool is_single = is_signed ? now.facts.rdx_is_sign == d->size
                               : now.facts.fits[0] & BIT(RDX);
    Test is_zero = { IS_ZERO, false, T0, d->size };
    Test is_not_zero = { IS_ZERO, true, is_signed ? T0 : RDX, d->size };
    Label *done = new_label(), *slow;

    define(SUM, 64);
    define(RAX, width_of(d->size));
    define(RDX, width_of(d->size));
    slow = set_aside(divide_slowly, done, divisor);
    branch_if((Test) { IS_ZERO, false, divisor, d->size }, slow);
    if (is_signed) {
        add_small(ADD, d->size, T0, divisor, 1);
        branch_if(is_zero, slow);
    }
    if (!is_single) {
        if (is_signed) {
            op_shifted(EOR, d->size, T0, RDX, RAX, ASR, width_of(d->size) - 1);
        }
        branch_if(is_not_zero, slow);
    }
    op(is_signed ? SDIV : UDIV, d->size, T0, RAX, divisor);
    op(MSUB | RAX << 10, d->size, RDX, T0, divisor);
    mov(MO_64, RAX, T0);
    place_label(done);
}
