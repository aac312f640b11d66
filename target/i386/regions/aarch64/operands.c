/*
 * Reads and writes an instruction's integer operands
 *
 * Nothing that the guest can see changes before the last access that can
 * fault. When the old flags die here, that goes for the spare registers too,
 * which is why memory is read first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

void note_width(Reg reg, int bits)
{
    static const int widths[] = { 0, 8, 16, 32 };

    for (int i = 0; i < ARRAY_SIZE(widths); i++) {
        now.facts.fits[i] = (now.facts.fits[i] & ~(1u << reg)) |
                            (-(bits <= widths[i]) & 1u << reg);
    }
}

void define(Reg reg, int bits)
{
    Facts *facts = &now.facts;

    if (reg == SUM || reg == facts->sum.base || reg == facts->sum.index) {
        facts->sum.word = 0;
    }
    if (reg == RAX || reg == RDX) {
        facts->rdx_is_sign = 0;
    }
    if (BIT(reg) & (GUEST_REGISTERS | SPARES)) {
        claim(reg);
        if (facts->aligned[0] | facts->aligned[1] | facts->aligned[2] |
            facts->aligned[3]) {
            forget_alignment(reg);
        }
        note_width(reg, bits);
    }
}

static int bits_in_register(Reg reg)
{
    for (int i = 0; i < ARRAY_SIZE(now.facts.fits); i++) {
        if (now.facts.fits[i] & BIT(reg)) {
            return i ? bits_of(i - 1) : 0;
        }
    }
    return 64;
}

bool is_zero_extended(const Operand *operand)
{
    return operand->kind != REGISTER ||
           bits_in_register(operand->reg) <= bits_of(operand->size);
}

int bits_in(const Operand *operand)
{
    int known = operand->kind == REGISTER ? bits_in_register(operand->reg) :
                operand->kind != IMMEDIATE ? 64 :
                64 - clz64(emitter.insn->detail.immediate);

    return MIN(known, bits_of(operand->size));
}

Reg read_operand(const Operand *operand, Reg scratch)
{
    switch (operand->kind) {
    case REGISTER:
        return operand->reg;
    case HIGH_BYTE:
        bitfield(UBFM, MO_32, scratch, operand->reg, 8, 15);
        return scratch;
    case MEMORY:
        load(scratch, operand->size, MO_64);
        return scratch;
    default:
        return constant(unsigned_immediate(&emitter.insn->detail), scratch);
    }
}

Reg read_to_keep(const Operand *operand, Reg preferred)
{
    const InsnDetail *d = &emitter.insn->detail;
    Reg reg;

    if (operand->kind == REGISTER) {
        return operand->reg;
    }
    reg = spare(preferred);
    if (operand->kind == MEMORY && is_atomic(d)) {
        update_atomically(d, reg);
        return reg;
    }
    return read_operand(operand, reg);
}

void read_sources(const InsnDetail *d, Reg *a, Reg *b)
{
    if (d->a.kind == MEMORY) {
        *a = read_to_keep(&d->a, FLAGS_A);
    }
    *b = d->b.kind == IMMEDIATE ? CONSTANT : read_to_keep(&d->b, FLAGS_B);
    if (d->a.kind != MEMORY) {
        *a = read_to_keep(&d->a, FLAGS_A);
    }
}

Reg result_register(const InsnDetail *d, Reg source, int bits)
{
    Reg reg = is_whole_register(&d->dst) ? d->dst.reg :
              BIT(source) & SPARES ? source : spare(FLAGS_A);

    define(reg, MIN(bits, width_of(d->size)));
    return reg;
}

void write_operand(const Operand *operand, Reg value)
{
    int bits = bits_of(operand->size);
    int at = operand->kind == HIGH_BYTE ? 8 : 0;
    Reg reg = operand->reg;

    if (operand->kind == MEMORY) {
        store(value, operand->size);
    } else if (is_replaced_whole(operand)) {
        define(reg, MIN(bits, bits_in_register(value)));
        extend(operand->size, reg, value, operand->size);
    } else {
        define(reg, MAX(at + bits, bits_in_register(reg)));
        bitfield(BFM, MO_64, reg, value, -at, bits - 1);
    }
}

void write_result(const InsnDetail *d, Reg value)
{
    if (d->dst.kind && !is_whole_register(&d->dst) && !is_atomic(d)) {
        write_operand(&d->dst, value);
    }
    emitter.needed = d->after.observed & ~d->flags_written;
}

bool survives(const InsnDetail *d, Reg value, Reg result)
{
    return value != result &&
           (BIT(value) & (GUEST_REGISTERS | SPARES) & ~d->writes);
}

Reg keep(const InsnDetail *d, Reg value, Reg result, Reg preferred)
{
    Reg copy;

    if (!is_observed(d) || survives(d, value, result)) {
        return value;
    }
    copy = spare(preferred);
    mov(MO_64, copy, value);
    return copy;
}
