/*
 * Loads and stores of general registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/integer/memory.h"

void emit_load(int t, Operand address, int size, bool is_signed, bool is_wide)
{
    Reg result = x_result(t);

    may_fault();
    emit_extend(result, address, size, is_signed, is_wide);
    x_set(t, result);
}

void emit_store(int t, Operand address, int size)
{
    Reg value;

    if (t == XZR) {
        may_fault();
        asm_op_imm(sized(OP_STORE_IMM32, size), 0, address, 0,
                   MIN(1 << size, 4));
        return;
    }
    value = x(t).is_register ? x(t).base : x_in_reg(t, scratch_beside(address));
    may_fault();
    asm_op(sized(OP_STORE, size), value, address);
}

/* So that it outlasts a load into RDX. */
static void emit_base_out_of_rdx(Address *address)
{
    if (address->operand.base == RDX) {
        emit_move(true, RCX, in_reg(RDX));
        address->operand.base = RCX;
    }
}

static void emit_single(void)
{
    enum { STORE, LOAD, LOAD_SIGNED_WIDE, LOAD_SIGNED };
    int size = bits(30, 2), kind = bits(22, 2), t = reg_or_zero(0);
    Address address = single_address(size);

    if (kind == STORE) {
        emit_store(t, address.operand, size);
    } else if (!refuse_if(address.writes_back && t == reg_or_sp(5))) {
        if (address.writes_back) {
            emit_base_out_of_rdx(&address);
        }
        emit_load(t, address.operand, size, kind != LOAD, kind != LOAD_SIGNED);
    }
    emit_write_back(address);
}

static void emit_store_pair(void)
{
    int size = MO_32 + bit(31);
    Address address = pair_address(size);

    emit_store(reg_or_zero(0), address.operand, size);
    emit_store(reg_or_zero(10), displaced(address.operand, 1 << size), size);
    emit_write_back(address);
}

static void emit_load_pair(void)
{
    int size = MO_32 + bit(31), n = reg_or_sp(5);
    int t[] = { reg_or_zero(0), reg_or_zero(10) };
    Address address = pair_address(size);

    if (refuse_if(t[0] == t[1] ||
                  (address.writes_back && (t[0] == n || t[1] == n)))) {
        return;
    }
    emit_base_out_of_rdx(&address);
    /* The base is overwritten last, so the instruction can start again. */
    for (int i = 0; i < 2; i++) {
        int which = i ^ (t[0] == n);

        emit_load(t[which], displaced(address.operand, which << size), size,
                  bit(30), true);
    }
    emit_write_back(address);
}

static void emit_load_literal(void)
{
    emit_load(reg_or_zero(0), literal_address(), MO_32 + bit(30), bit(31),
              true);
}

const Pattern memory_patterns[] = {
    /* Prefetches are only hints. */
    { "11 111001 10 ............ nnnnn .....", emit_nothing },
    { "11 111000 10 0 ......... 00 nnnnn .....", emit_nothing },
    { "11 111000 10 1 mmmmm .1.. 10 nnnnn .....", emit_nothing },
    { "11 011000 ................... .....", emit_nothing },
    /* There is nothing to extend. */
    { "11 111001 1. ............ ..... .....", NULL },
    { "10 111001 11 ............ ..... .....", NULL },
    { "11 111000 1. 0........... ..... .....", NULL },
    { "10 111000 11 0........... ..... .....", NULL },
    { "11 111000 1. 1.........10 ..... .....", NULL },
    { "10 111000 11 1.........10 ..... .....", NULL },

    { "ss 111001 kk ............ nnnnn ttttt", emit_single },
    { "ss 111000 kk 0 ......... 00 nnnnn ttttt", emit_single },
    { "ss 111000 kk 0 ......... p1 nnnnn ttttt", emit_single, ON_TRIAL },
    { "ss 111000 kk 1 mmmmm e1es 10 nnnnn ttttt", emit_single },
    { "s0 10100 pp 0 ....... uuuuu nnnnn ttttt", emit_store_pair },
    { "s0 10100 pp 1 ....... uuuuu nnnnn ttttt", emit_load_pair, ON_TRIAL },
    { "01 10100 00 1 ....... uuuuu nnnnn ttttt", NULL },
    { "01 10100 pp 1 ....... uuuuu nnnnn ttttt", emit_load_pair, ON_TRIAL },
    { "ss 011000 ................... ttttt", emit_load_literal },
    { }
};
