/*
 * Instructions that move integers, and leave the flags alone
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

static void move_register(const InsnDetail *d, Reg to, Reg from, MemOp memop)
{
    int bits = bits_in(&d->a);

    /* A value with a clear sign extends either way. */
    if (is_zero_extended(&d->a) && d->a.kind == REGISTER &&
        (!(memop & MO_SIGN) || bits < bits_of(d->a.size))) {
        if (to != from) {
            define(to, bits);
            mov(MO_64, to, from);
        }
    } else {
        define(to, memop & MO_SIGN ? width_of(d->size) : bits);
        extend(d->size, to, from, memop);
    }
}

void emit_mov(const InsnDetail *d)
{
    MemOp memop = d->a.size | (d->op == DO_MOV_SIGNED ? MO_SIGN : 0);
    bool is_direct = is_whole_register(&d->dst) ||
                     (is_replaced_whole(&d->dst) && d->op == DO_MOV);
    Reg to = is_direct ? d->dst.reg : T0;

    if (d->a.kind == MEMORY) {
        load(to, memop, d->size);
    } else if (is_direct && d->a.kind == IMMEDIATE) {
        define(to, bits_in(&d->a));
        load_constant(to, unsigned_immediate(d));
    } else if (is_direct && d->a.kind == HIGH_BYTE) {
        define(to, memop & MO_SIGN ? width_of(d->size) : 8);
        bitfield(memop & MO_SIGN ? SBFM : UBFM, d->size, to, d->a.reg, 8, 15);
    } else if (is_direct || d->a.size < d->size) {
        move_register(d, to, read_operand(&d->a, T0), memop);
    } else {
        to = read_operand(&d->a, T0);
    }
    if (!is_direct) {
        write_operand(&d->dst, to);
    }
}

void emit_lea(const InsnDetail *d)
{
    const Address *address = &d->address;
    Reg to = d->dst.reg, from = address->base;
    int64_t addend = address->displacement;

    define(to, width_of(d->size));
    if (!from && !address->index) {
        load_constant(to, d->size == MO_64 ? addend : (uint32_t)addend);
        return;
    }
    if (address->index) {
        op_shifted(ADD, d->size, to, from ?: ZR, address->index, LSL,
                   address->scale);
        from = to;
    }
    if (addend || !address->index) {
        add_constant(d->size, to, from, addend);
    }
}

void emit_zero(const InsnDetail *d)
{
    define(d->dst.reg, 0);
    build_constant(d->dst.reg, 0);
    set_flags((Flags) { .op = CC_OP_LOGICL, .combine = COMBINE_AND,
                        .b = CONSTANT }, 0);
}

void emit_sign_fill(const InsnDetail *d)
{
    define(RDX, width_of(d->size));
    shift_by(ASR, d->size, RDX, RAX, width_of(d->size) - 1);
    now.facts.rdx_is_sign = d->size;
}

void emit_bswap(const InsnDetail *d)
{
    Reg from = read_operand(&d->a, T0);
    Reg to = d->dst.kind == MEMORY ? T0 : d->dst.reg;

    define(to, width_of(d->size));
    op(REV | (d->size == MO_64) << 10, d->size, to, from, 0);
    write_result(d, to);
}

/* The stack's top is the thread's own, so these accesses need no ordering. */

void emit_push(const InsnDetail *d)
{
    Reg value = read_operand(&d->a, T0);

    if (value == RSP) {
        mov(MO_64, T0, RSP);
        value = T0;
    }
    define(RSP, 64);
    may_fault();
    if (d->b.kind) {
        access_pair(STORE, MO_64, value, d->b.reg, RSP, -16, PRE_INDEX);
    } else {
        access_moving(STORE, MO_64, value, RSP, -8, PRE_INDEX);
    }
}

void emit_pop(const InsnDetail *d)
{
    define(RSP, 64);
    define(d->dst.reg, 64);
    if (d->extra.kind) {
        define(d->extra.reg, 64);
        may_fault();
        access_pair(LOAD, MO_64, d->extra.reg, d->dst.reg, RSP, 16, POST_INDEX);
    } else {
        may_fault();
        access_moving(LOAD, MO_64, d->dst.reg, RSP, 8, POST_INDEX);
    }
}

void emit_leave(const InsnDetail *d)
{
    define(RSP, 64);
    define(RBP, 64);
    add_small(ADD, MO_64, T0, RBP, 8);
    may_fault();
    access_at(LOAD, MO_64, RBP, RBP, 0);
    mov(MO_64, RSP, T0);
}

/* The register for the lower address is a, and the other b. */
void emit_pair(const InsnDetail *d)
{
    Place place = locate(&d->address, d->size, PAIR_OFFSET);

    if (d->op == DO_LOAD_PAIR) {
        define(d->a.reg, bits_of(d->size));
        define(d->b.reg, bits_of(d->size));
    }
    may_fault();
    access_pair(d->op == DO_LOAD_PAIR ? LOAD : STORE, d->size, d->a.reg,
                d->b.reg, place.base, place.offset, AT_OFFSET);
}

void emit_setcc(const InsnDetail *d)
{
    Cond cond = cond_of(d->code);

    if (is_replaced_whole(&d->dst)) {
        define(d->dst.reg, 1);
        cset(d->dst.reg, cond);
    } else {
        cset(T0, cond);
        write_operand(&d->dst, T0);
    }
}

void emit_cmov(const InsnDetail *d)
{
    Cond cond = cond_of(d->code);
    Reg b = read_operand(&d->b, T0);

    define(d->dst.reg, MAX(bits_in(&d->a), bits_in(&d->b)));
    op_if(CSEL, d->size, d->dst.reg, b, d->a.reg, cond);
}
