/*
 * Additions, subtractions and bitwise operations
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/regions.h"

#define CARRY_CODE (IF_BELOW << 1)
#define SIGNED_CONDITIONS (BIT(IF_LESS) | BIT(IF_LESS_OR_EQUAL))

/* Whether the instruction is to set NZCV, which is then free for it. */
static bool takes_nzcv(const InsnDetail *d, unsigned conditions)
{
    if (d->size >= MO_32 && (d->after.wanted & conditions)) {
        clobber_nzcv();
        return true;
    }
    return false;
}

static void add_or_subtract(uint32_t insn, MemOp size, Reg result, Reg a, Reg b,
                            int64_t immediate)
{
    if (b != CONSTANT) {
        op(insn, size, result, a, b);
    } else if (!try_add(insn, size, result, a, immediate)) {
        op(insn, size, result, a,
           constant(size == MO_64 ? immediate : (uint32_t)immediate, T1));
    }
}

/*
 * With the result, either source gives the flags. This names the one that is
 * likely to last. It may put a constant *@b in a register.
 */
static Flags name_source(const InsnDetail *d, CCOp byte_op, Reg result,
                         Reg a, Reg *b)
{
    Flags flags = { .op = byte_op + d->size, .a = result, .b = *b };
    bool a_serves = byte_op != CC_OP_SBBB && survives(d, a, result);

    if (!is_observed(d)) {
        return flags;
    }
    if (*b == CONSTANT && flags_take_constant(d->immediate)) {
        flags.constant = d->immediate;
    } else if (a_serves && (!survives(d, *b, result) ||
                            (d->clobbered & BIT(*b)))) {
        flags.b = a;
        flags.combine = byte_op == CC_OP_SUBB ? COMBINE_MINUEND : COMBINE_A;
    } else if (*b == CONSTANT) {
        flags.b = *b = spare(FLAGS_B);
        load_constant(*b, unsigned_immediate(d));
    } else {
        flags.b = keep(d, *b, result, FLAGS_B);
    }
    return flags;
}

/* Extending both sources keeps their order, but not the sign or overflow. */
static Nzcv compare_narrow(const InsnDetail *d, Reg result, Reg a, Reg b)
{
    bool is_signed = d->after.wanted & SIGNED_CONDITIONS;
    MemOp memop = d->size | (is_signed ? MO_SIGN : 0);

    clobber_nzcv();
    if (is_signed || !is_zero_extended(&d->a)) {
        extend(MO_32, T0, a, memop);
        a = T0;
    }
    if (b == CONSTANT) {
        add_or_subtract(SUBS, MO_32, result, a, b,
                        is_signed ? d->immediate : unsigned_immediate(d));
    } else {
        op_extended(SUBS, MO_32, result, a, b, memop);
    }
    return nzcv_for(NZCV_OF_SUB, BIT(IF_ZERO) | BIT(IF_BELOW) |
                    BIT(IF_BELOW_OR_EQUAL) | is_signed * SIGNED_CONDITIONS);
}

void emit_sum(const InsnDetail *d)
{
    bool adds = d->op == DO_ADD, compares = !d->dst.kind;
    uint32_t insn = adds ? ADD : SUB;
    Reg a, b, result;
    Nzcv nzcv = 0;
    Flags flags;

    read_sources(d, &a, &b);
    if (compares && b == CONSTANT && !d->immediate) {
        set_flags((Flags) { .op = CC_OP_SUBB + d->size, .a = a, .b = b }, 0);
        return;
    }
    if (is_atomic(d) && !is_observed(d)) {
        return;
    }
    result = result_register(d, a, 64);
    flags = name_source(d, adds ? CC_OP_ADDB : CC_OP_SUBB, result, a, &b);
    if (takes_nzcv(d, -1)) {
        insn |= SETS_NZCV;
        nzcv = adds ? NZCV_OF_ADD : NZCV_OF_SUB;
    }
    if (compares && d->size < MO_32 && d->after.wanted) {
        nzcv = compare_narrow(d, result, a, b);
    } else {
        add_or_subtract(insn | d->shift, d->size, result, a, b, d->immediate);
    }
    write_result(d, result);
    set_flags(flags, nzcv);
}

/* AArch64 subtracts with the opposite of a borrow. @copy may hold the carry. */
static void put_carry_in_nzcv(bool adds, Cond carry, Reg copy)
{
    Cond right = adds ? CS : CC;

    if (carry == right) {
        return;
    }
    clobber_nzcv();
    if (carry == (right ^ 1) && (region_features & HAS_FLAGM)) {
        put(CFINV);
        return;
    }
    if (copy == UNUSED) {
        copy = T0;
        cset(copy, carry);
    }
    if (adds) {
        add_small(SUBS, MO_32, ZR, copy, 1);
    } else {
        op(SUBS, MO_32, ZR, ZR, copy);
    }
}

void emit_sum_with_carry(const InsnDetail *d)
{
    bool adds = d->op == DO_ADC;
    Cond carry = cond_of(CARRY_CODE);
    Reg a, b, result, copy = UNUSED;
    uint32_t insn = adds ? ADC : SBC;
    Nzcv nzcv = 0;
    Flags flags;

    read_sources(d, &a, &b);
    result = result_register(d, a, 64);
    flags = name_source(d, adds ? CC_OP_ADCB : CC_OP_SBBB, result, a, &b);
    if (is_observed(d)) {
        flags.c = copy = spare(UNUSED);
        cset(copy, carry);
    }
    if (adds && b == CONSTANT && !d->immediate && !d->after.wanted) {
        op_if(CSINC, d->size, result, a, a, carry ^ 1);
    } else {
        put_carry_in_nzcv(adds, carry, copy);
        if (takes_nzcv(d, -1)) {
            insn |= SETS_NZCV;
            nzcv = adds ? NZCV_OF_ADD : NZCV_OF_SUB;
        }
        op(insn, d->size, result, a,
           b == CONSTANT ? constant(unsigned_immediate(d), T0) : b);
    }
    write_result(d, result);
    set_flags(flags, nzcv);
}

static Flags flags_of_negation(MemOp size, Reg result)
{
    return (Flags) { .op = CC_OP_SUBB + size, .combine = COMBINE_MINUEND,
                     .a = result, .b = CONSTANT };
}

/* SBB of a register from itself negates the carry. */
void emit_borrow_mask(const InsnDetail *d)
{
    Cond carry = cond_of(CARRY_CODE);
    Reg result = result_register(d, UNUSED, 64);

    op_if(CSINV, d->size, result, ZR, ZR, carry ^ 1);
    write_result(d, result);
    set_flags(flags_of_negation(d->size, result), GIVES(IF_BELOW, carry));
}

void emit_neg(const InsnDetail *d)
{
    Reg a = read_to_keep(&d->a, FLAGS_A), result = result_register(d, a, 64);
    bool sets_nzcv = takes_nzcv(d, -1);

    op(sets_nzcv ? SUBS : SUB, d->size, result, ZR, a);
    write_result(d, result);
    set_flags(flags_of_negation(d->size, result), sets_nzcv ? NZCV_OF_SUB : 0);
}

static bool carry_is_clear(Flags flags)
{
    return (flags.op & ~MO_64) == CC_OP_LOGICB &&
           !(part_classes(flags.part) & CLASS_CARRY);
}

/* INC and DEC. They leave NZCV alone if they can, for a chain of carries. */
void emit_step(const InsnDetail *d)
{
    bool adds = d->op == DO_INC;
    Reg a = read_to_keep(&d->a, FLAGS_A), result = result_register(d, a, 64);
    bool sets_nzcv = takes_nzcv(d, SIGNED_CONDITIONS | BIT(IF_OVERFLOW));

    add_small(sets_nzcv ? ADDS : ADD, d->size, result, a, adds ? 1 : -1);
    write_result(d, result);
    if (!emitter.needed || carry_is_clear(now.flags)) {
        set_flags((Flags) { .op = (adds ? CC_OP_INCB : CC_OP_DECB) + d->size,
                            .a = result, .b = CONSTANT }, 0);
    } else {
        set_part(adds ? PART_INC : PART_DEC, d->size, result, 0);
    }
    now.nzcv |= sets_nzcv ? NZCV_OF_SIGNS : 0;
}

void emit_not(const InsnDetail *d)
{
    Reg a = read_operand(&d->a, T0);
    Reg result = is_whole_register(&d->dst) ? d->dst.reg : T0;

    define(result, width_of(d->size));
    op(ORN, d->size, result, ZR, a);
    write_result(d, result);
}

/* TEST often needs no code, since a branch can look at the bits itself. */
static bool test_is_lazy(const InsnDetail *d, Reg a, Reg b)
{
    Flags flags = { .op = CC_OP_LOGICB + d->size, .a = a };

    if (b == CONSTANT && flags_take_constant(d->immediate)) {
        flags.combine = COMBINE_AND;
        flags.b = CONSTANT;
        flags.constant = d->immediate;
    } else if (a != b) {
        return false;
    }
    set_flags(flags, 0);
    return true;
}

/* A narrow register needs no merging if the rest of it can pass through. */
static bool logic_is_in_place(const InsnDetail *d, uint32_t insn)
{
    uint64_t rest = insn == AND ? -BIT_ULL(bits_of(d->size)) : 0;
    Reg reg = d->dst.reg;
    int bits;

    if (d->dst.kind != REGISTER || d->size >= MO_32 || d->b.kind != IMMEDIATE) {
        return false;
    }
    bits = is_zero_extended(&d->dst) ? bits_of(d->size) : 64;
    define(reg, bits);
    if (!try_logical(insn, MO_64, reg, reg, unsigned_immediate(d) | rest)) {
        return false;
    }
    set_flags((Flags) { .op = CC_OP_LOGICB + d->size, .a = reg }, 0);
    return true;
}

static int bits_in_logic(const InsnDetail *d)
{
    int a = bits_in(&d->a), b = d->shift ? 64 : bits_in(&d->b);

    if (d->size < MO_32) {
        a = is_zero_extended(&d->a) ? a : 32;
        b = is_zero_extended(&d->b) ? b : 32;
    }
    return d->op == DO_AND ? MIN(a, b) : d->op == DO_ANDN ? b : MAX(a, b);
}

void emit_logic(const InsnDetail *d)
{
    uint32_t insn = d->op == DO_OR ? ORR : d->op == DO_XOR ? EOR : AND;
    bool sets_nzcv;
    Reg a, b, result;

    read_sources(d, &a, &b);
    if (d->dst.kind ? logic_is_in_place(d, insn) : test_is_lazy(d, a, b)) {
        return;
    }
    if (is_atomic(d) && !is_observed(d)) {
        return;
    }
    result = result_register(d, a, bits_in_logic(d));
    sets_nzcv = insn == AND && takes_nzcv(d, -1);
    insn = sets_nzcv ? ANDS : insn;
    if (d->op == DO_ANDN) {
        op(insn | INVERTED, d->size, result, b, a);
    } else if (b != CONSTANT) {
        op(insn | d->shift, d->size, result, a, b);
    } else if (!try_logical(insn, d->size, result, a, unsigned_immediate(d))) {
        op(insn, d->size, result, a, constant(unsigned_immediate(d), T0));
    }
    write_result(d, result);
    set_flags((Flags) { .op = CC_OP_LOGICB + d->size, .a = result },
              sets_nzcv ? NZCV_OF_AND : 0);
}

void emit_set_carry(const InsnDetail *d)
{
    set_part(d->op == DO_STC ? PART_NOT_BIT : PART_BIT, MO_64, ZR, 0);
}
