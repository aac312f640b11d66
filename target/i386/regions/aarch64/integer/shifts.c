/*
 * Shifts and rotations
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

static uint32_t by_register(Shift shift)
{
    return LSLV + (shift << 10);
}

static Flags flags_of_shift(Shift shift, MemOp size, Reg a, Reg b)
{
    return (Flags) { .op = (shift == LSL ? CC_OP_SHLB : CC_OP_SARB) + size,
                     .a = a, .b = b };
}

static Combine combine_of(Shift shift)
{
    return shift == ASR ? COMBINE_SHIFT_SIGNED : COMBINE_SHIFT;
}

/* The count as the flags see it, if anything sees them. */
static Reg keep_count(const InsnDetail *d, Reg count)
{
    Reg masked;

    if (!is_observed(d)) {
        return UNUSED;
    }
    masked = spare(FLAGS_B);
    op_mask(AND, MO_32, masked, count, width_of(d->size) - 1);
    return masked;
}

/* A count of zero keeps the old flags, so it takes a path of its own. */
static void leave_if_zero(Reg count)
{
    const Insn *insn = emitter.insn;

    branch_if((Test) { IS_ZERO, false, count, MO_32 },
              way_to(insn->next, insn_end(insn)));
}

static void shift_by_register(const InsnDetail *d, Shift shift)
{
    Reg a = read_operand(&d->a, T0), count = keep_count(d, d->b.reg);
    Reg result = result_register(d, a, shift == LSR ? bits_in(&d->a) : 64);
    Flags flags = flags_of_shift(shift, d->size, keep(d, a, result, FLAGS_A),
                                 count);

    op(by_register(shift), d->size, result, a, d->b.reg);
    if (count) {
        leave_if_zero(count);
        flags.combine = combine_of(shift);
        set_flags(flags, 0);
    }
}

static int bits_after(const InsnDetail *d, Shift shift)
{
    int bits = bits_in(&d->a);

    return shift == LSR ? MAX(bits - d->immediate, 0) :
           shift == LSL && d->size >= MO_32 ? bits + d->immediate : 64;
}

/* CF comes from the value before its last bit went out. */
static Reg keep_last_step(const InsnDetail *d, Shift shift, Reg a, Reg result)
{
    Reg before;

    if (!is_observed(d) || d->immediate == 1) {
        return keep(d, a, result, FLAGS_B);
    }
    before = spare(FLAGS_B);
    shift_by(shift, d->size, before, a, d->immediate - 1);
    return before;
}

static void shift_by_constant(const InsnDetail *d, Shift shift)
{
    Reg a = read_to_keep(&d->a, FLAGS_A);
    Reg result = result_register(d, a, bits_after(d, shift));
    Flags flags;

    if (d->size < MO_32 &&
        (shift == ASR || (shift == LSR && !is_zero_extended(&d->a)))) {
        extend(MO_32, T0, a, d->size | (shift == ASR ? MO_SIGN : 0));
        a = T0;
    }
    if (survives(d, a, result) && !d->after.wanted) {
        flags = flags_of_shift(shift, d->size, a, CONSTANT);
        flags.combine = combine_of(shift);
        flags.constant = d->immediate;
    } else {
        flags = flags_of_shift(shift, d->size, result,
                               keep_last_step(d, shift, a, result));
    }
    shift_by(shift, d->size, result, a, d->immediate);
    write_result(d, result);
    set_flags(flags, 0);
}

void emit_shift(const InsnDetail *d)
{
    Shift shift = d->op == DO_SHL ? LSL : d->op == DO_SHR ? LSR : ASR;

    (d->b.kind == IMMEDIATE ? shift_by_constant : shift_by_register)(d, shift);
}

static void rotate_right(MemOp size, Reg result, Reg a, int count)
{
    if (size >= MO_32) {
        shift_by(ROR, size, result, a, count);
    } else if (size == MO_16 && count == 8) {
        op(REV16, MO_32, result, a, 0);
    } else {
        extend(MO_32, T1, a, size);
        op_shifted(ORR, MO_32, T1, T1, T1, LSL, bits_of(size));
        shift_by(LSR, MO_32, result, T1, count);
    }
}

void emit_rotate(const InsnDetail *d)
{
    bool is_left = d->op == DO_ROL, is_constant = d->b.kind == IMMEDIATE;
    Reg a = d->sets_flags ? read_to_keep(&d->a, FLAGS_A)
                          : read_operand(&d->a, T0);
    Reg count = is_constant ? UNUSED : keep_count(d, d->b.reg);
    Reg result = result_register(d, a, 64);

    if (is_constant) {
        rotate_right(d->size, result, a,
                     is_left ? bits_of(d->size) - d->immediate : d->immediate);
    } else if (is_left) {
        op(SUB, MO_32, T1, ZR, d->b.reg);
        op(RORV, d->size, result, a, T1);
    } else {
        op(RORV, d->size, result, a, d->b.reg);
    }
    write_result(d, result);
    if (count) {
        leave_if_zero(count);
    }
    if (count || (is_constant && d->sets_flags)) {
        set_part(is_left ? PART_ROL : PART_ROR, d->size, result, 0);
    }
}

static void double_shift_by_register(const InsnDetail *d, Shift shift)
{
    Shift other = shift == LSL ? LSR : LSL;
    Reg count = keep_count(d, d->extra.reg), before = UNUSED, result;

    if (count) {
        before = spare(FLAGS_A);
        add_small(SUB, MO_32, before, count, 1);
        op(by_register(shift), d->size, before, d->a.reg, before);
    }
    /* In two steps, since the host takes a count of the whole width as 0. */
    shift_by(other, d->size, T1, d->b.reg, 1);
    op(ORN, MO_32, T0, ZR, d->extra.reg);
    op(by_register(other), d->size, T1, T1, T0);
    op(by_register(shift), d->size, T0, d->a.reg, d->extra.reg);
    result = result_register(d, UNUSED, 64);
    op(ORR, d->size, result, T0, T1);
    if (count) {
        leave_if_zero(count);
        set_flags(flags_of_shift(shift, d->size, result, before), 0);
    }
}

void emit_double_shift(const InsnDetail *d)
{
    Shift shift = d->op == DO_SHLD ? LSL : LSR;
    Reg a = d->a.reg, b = d->b.reg, result, before;

    if (d->extra.kind != IMMEDIATE) {
        double_shift_by_register(d, shift);
        return;
    }
    result = result_register(d, a, 64);
    before = keep_last_step(d, shift, a, result);
    if (shift == LSL) {
        extract_pair(d->size, result, a, b, width_of(d->size) - d->immediate);
    } else {
        extract_pair(d->size, result, b, a, d->immediate);
    }
    set_flags(flags_of_shift(shift, d->size, result, before), 0);
}

/* If this was an AND, it has that one's flags. A shift's are never seen. */
void emit_field(const InsnDetail *d)
{
    bool is_signed = d->op == DO_SIGNED_FIELD;
    int top = d->field.to + d->field.bits;
    Reg result = result_register(d, UNUSED, is_signed ? 64 : top);

    bitfield(is_signed ? SBFM : UBFM, is_signed ? d->size : MO_64, result,
             d->a.reg, d->field.from - d->field.to,
             d->field.from + d->field.bits - 1);
    if (d->sets_flags) {
        set_flags((Flags) { .op = CC_OP_LOGICB + d->size, .a = result }, 0);
    }
}
