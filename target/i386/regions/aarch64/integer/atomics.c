/*
 * Locked instructions, with FEAT_LSE, and the exchanges
 *
 * An atomic that both acquires and releases is a full barrier, if it writes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

enum {
    LDADDAL = 0x38e00000, LDCLRAL = 0x38e01000, LDEORAL = 0x38e02000,
    LDSETAL = 0x38e03000, SWPAL = 0x38e08000, CASAL = 0x08e0fc00,
};

static void atomic(const InsnDetail *d, uint32_t insn, Reg first, Reg second)
{
    Reg address = locate(&d->address, d->size, NO_OFFSET).base;

    define(insn == CASAL ? first : second, bits_of(d->size));
    may_fault();
    put(insn | (uint32_t)d->size << 30 | first << 16 | address << 5 | second);
}

static uint32_t atomic_insn(Op guest_op)
{
    switch (guest_op) {
    case DO_AND:
    case DO_BTR:
        return LDCLRAL;
    case DO_OR:
    case DO_BTS:
        return LDSETAL;
    case DO_XOR:
    case DO_BTC:
        return LDEORAL;
    default:
        return LDADDAL;
    }
}

static int64_t atomic_constant(const InsnDetail *d)
{
    switch (d->op) {
    case DO_INC:
        return 1;
    case DO_DEC:
        return -1;
    case DO_SUB:
        return -d->immediate;
    case DO_AND:
        return ~d->immediate;
    case DO_BTS ... DO_BTC:
        return BIT_ULL(d->immediate);
    default:
        return d->immediate;
    }
}

void update_atomically(const InsnDetail *d, Reg old)
{
    Reg operand = d->b.reg;

    if (d->b.kind != REGISTER) {
        operand = constant(extract64(atomic_constant(d), 0, bits_of(d->size)),
                           T0);
    } else if (d->op == DO_SUB || d->op == DO_AND) {
        op(d->op == DO_SUB ? SUB : ORN, d->size, T0, ZR, operand);
        operand = T0;
    }
    atomic(d, atomic_insn(d->op), operand, old);
}

void emit_xchg(const InsnDetail *d)
{
    Reg old = T0;

    if (is_atomic(d)) {
        old = is_whole_register(&d->b) ? d->b.reg : T0;
        atomic(d, SWPAL, d->b.reg, old);
    } else {
        mov(MO_64, old, read_operand(&d->a, old));
        write_operand(&d->a, d->b.reg);
    }
    if (old == T0) {
        write_operand(&d->b, old);
    }
}

void emit_xadd(const InsnDetail *d)
{
    Reg old = read_to_keep(&d->a, FLAGS_B), sum = spare(FLAGS_A);

    if (is_observed(d) || !is_atomic(d)) {
        op(ADD, d->size, sum, old, d->b.reg);
    }
    write_result(d, sum);
    write_operand(&d->b, old);
    set_flags((Flags) { .op = CC_OP_ADDB + d->size, .a = sum, .b = old }, 0);
}

void emit_cmpxchg(const InsnDetail *d)
{
    Reg old = spare(FLAGS_B), difference = spare(FLAGS_A), expected = RAX;
    Label *done = new_label();

    if (is_atomic(d)) {
        mov(MO_64, old, RAX);
        atomic(d, CASAL, old, d->b.reg);
    } else {
        load(old, d->size, MO_64);
    }
    if (d->size < MO_32) {
        expected = T0;
        extend(MO_32, expected, RAX, d->size);
    }
    clobber_nzcv();
    op(SUBS, d->size, difference, expected, old);
    if (!is_atomic(d)) {
        op_if(CSEL, d->size, T0, d->b.reg, old, EQ);
    }
    write_result(d, T0);

    define(RAX, 64);
    put_to(JUMP_IF | EQ, done);
    if (is_atomic(d)) {
        put(DMB_ISH);
    }
    write_operand(&(Operand) { REGISTER, RAX, d->size }, old);
    place_label(done);
    note_width(RAX, 64);
    set_flags((Flags) { .op = CC_OP_SUBB + d->size, .a = difference, .b = old },
              d->size < MO_32 ? GIVES(IF_ZERO, EQ) : NZCV_OF_SUB);
}

void emit_fence(const InsnDetail *d)
{
    if (is_parallel()) {
        put(DMB_ISH);
    }
}
