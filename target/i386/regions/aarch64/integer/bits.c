/*
 * Instructions that test, find and count bits, of 32 and 64 bits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

void emit_bit_test(const InsnDetail *d)
{
    uint32_t insn = d->op == DO_BTS ? ORR : d->op == DO_BTR ? AND : EOR;
    uint64_t mask = BIT_ULL(d->immediate);
    Reg a, b, old, result = UNUSED;

    read_sources(d, &a, &b);
    if (d->dst.kind) {
        result = result_register(d, UNUSED, 64);
    }
    if (b != CONSTANT && is_observed(d)) {
        old = spare(UNUSED);
        op(LSRV, d->size, old, a, b);
    } else {
        old = keep(d, a, result, UNUSED);
    }
    if (result && b == CONSTANT) {
        op_mask(insn, d->size, result, a, insn == AND ? ~mask : mask);
    } else if (result) {
        build_constant(T0, 1);
        op(LSLV, d->size, T0, T0, b);
        op(insn == AND ? BIC : insn, d->size, result, a, T0);
    }
    write_result(d, result);
    set_part(PART_BIT, d->size, old, d->immediate);
}

static void count_zeros(bool trailing, MemOp size, Reg result, Reg a)
{
    if (trailing) {
        op(RBIT, size, T0, a, 0);
        a = T0;
    }
    op(CLZ, size, result, a, 0);
}

/* A source of zero leaves all of dst as it was. */
void emit_bit_scan(const InsnDetail *d)
{
    Reg a = read_to_keep(&d->a, FLAGS_A), result = d->dst.reg;
    Reg source = keep(d, a, result, FLAGS_A);

    define(result, is_zero_extended(&d->dst) ? width_of(d->size) : 64);
    count_zeros(d->op == DO_BSF, d->size, T0, a);
    if (d->op == DO_BSR) {
        op_mask(EOR, MO_32, T0, T0, width_of(d->size) - 1);
    }
    op(ANDS, d->size, ZR, a, a);
    op_if(CSEL, MO_64, result, result, T0, EQ);
    set_flags((Flags) { .op = CC_OP_LOGICB + d->size, .a = source },
              NZCV_OF_AND);
}

void emit_count_zeros(const InsnDetail *d)
{
    Reg a = read_to_keep(&d->a, FLAGS_B), result = result_register(d, a, 7);
    Reg source = keep(d, a, result, FLAGS_B);

    count_zeros(d->op == DO_TZCNT, d->size, result, a);
    set_flags((Flags) { .op = CC_OP_BMILGB + d->size, .a = result,
                        .b = source }, 0);
}

void emit_popcnt(const InsnDetail *d)
{
    enum { CNT = 0x0e205800, ADDV = 0x0e31b800, SCRATCH = 31 };
    Reg a = read_operand(&d->a, T0), result = result_register(d, a, 7);

    move_to_vector(d->size, SCRATCH, a);
    op(CNT, MO_32, SCRATCH, SCRATCH, 0);
    op(ADDV, MO_32, SCRATCH, SCRATCH, 0);
    move_from_vector(MO_32, result, SCRATCH);
    set_flags((Flags) { .op = CC_OP_POPCNT, .a = result }, 0);
}

/* BLSI, BLSR and BLSMSK. */
void emit_lowest_bit(const InsnDetail *d)
{
    CCOp byte_op = d->op == DO_BLSI ? CC_OP_BLSIB : CC_OP_BMILGB;
    Reg a = read_to_keep(&d->a, FLAGS_B), result = result_register(d, a, 64);
    Reg source = keep(d, a, result, FLAGS_B);

    add_small(SUB, d->size, T0, a, 1);
    op(d->op == DO_BLSI ? BIC : d->op == DO_BLSR ? AND : EOR, d->size,
       result, a, T0);
    set_flags((Flags) { .op = byte_op + d->size, .a = result, .b = source }, 0);
}

void emit_bzhi(const InsnDetail *d)
{
    Reg a = read_operand(&d->a, T0), result, in_range = UNUSED;

    build_constant(T1, -1);
    op(LSLV, d->size, T1, T1, d->b.reg);
    op(BIC, d->size, T1, a, T1);
    op_mask(ANDS, MO_32, ZR, d->b.reg, 256 - width_of(d->size));
    result = result_register(d, a, 64);
    op_if(CSEL, d->size, result, T1, a, EQ);
    if (is_observed(d)) {
        in_range = spare(FLAGS_B);
        cset(in_range, EQ);
    }
    set_flags((Flags) { .op = CC_OP_BMILGB + d->size, .a = result,
                        .b = in_range }, GIVES(IF_BELOW, NE));
}

void emit_crc32(const InsnDetail *d)
{
    Reg b = read_operand(&d->b, T0);

    op(CRC32C | d->b.size << 10, d->b.size, result_register(d, UNUSED, 32),
       d->a.reg, b);
}
