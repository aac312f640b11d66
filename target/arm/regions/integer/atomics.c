/*
 * Ordered, exclusive and atomic accesses, and barriers
 *
 * The host orders everything but a store with a later load.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/integer/memory.h"

enum {
    OP_CMPXCHG = OP_0F | 0xb1,
    OP_XADD = OP_0F | 0xc1,
};

#define SIZE bits(30, 2)

/* TCG decides about an address that is not aligned. */
static Operand aligned_address(void)
{
    clobber_flags();
    emit_move(true, RCX, x(reg_or_sp(5)));
    if (SIZE != MO_8) {
        asm_op_imm(OP_GROUP3 & ~1, 0, in_reg(RCX), BIT(SIZE) - 1, 1);
        emit_replay_if(CC_NE);
    }
    return at(RCX, 0);
}

static void emit_locked(Opcode op, Reg reg, Operand address)
{
    may_fault();
    asm_op(sized(op, SIZE) | (emitter.is_parallel ? OP_LOCK : 0), reg, address);
}

static void emit_result_from_rax(int d)
{
    Reg result = x_result(d);

    emit_extend(result, in_reg(RAX), SIZE, false, true);
    x_set(d, result);
}

static void emit_load_acquire(void)
{
    emit_load(reg_or_zero(0), aligned_address(), SIZE, false, true);
}

static void emit_store_release(void)
{
    Operand address = aligned_address();

    if (emitter.is_parallel) {
        emit_move(true, RAX, x(reg_or_zero(0)));
        emit_locked(OP_XCHG, RAX, address);
    } else {
        emit_store(reg_or_zero(0), address, SIZE);
    }
}

/* As in TCG's code, the store succeeds if the value is still the same. */
static void emit_load_exclusive(void)
{
    Operand address = aligned_address();

    may_fault();
    emit_extend(RAX, address, SIZE, false, true);
    asm_store(ENV(exclusive_addr), RCX);
    asm_store(ENV(exclusive_val), RAX);
    x_set(reg_or_zero(0), RAX);
}

static void emit_clear_exclusive(void)
{
    asm_op_imm(OP_STORE_IMM32 | OP_W, 0, ENV(exclusive_addr), -1, 4);
}

static void emit_store_exclusive(void)
{
    Operand address = aligned_address(), value = x(reg_or_zero(0));

    asm_op(OP_CMP | OP_W, RCX, ENV(exclusive_addr));
    emit_replay_if(CC_NE);
    emit_move(true, take_rdx(), value);
    asm_load(RAX, ENV(exclusive_val));
    emit_locked(OP_CMPXCHG, RDX, address);
    asm_constant(RAX, 0);
    asm_op(OP_SETCC | CC_NE, 0, in_reg(RAX));
    x_set(reg_or_zero(16), RAX);
    emit_clear_exclusive();
}

static void emit_compare_and_swap(void)
{
    Operand address = aligned_address(), value = x(reg_or_zero(0));

    emit_move(true, RAX, x(reg_or_zero(16)));
    emit_move(true, take_rdx(), value);
    emit_locked(OP_CMPXCHG, RDX, address);
    emit_result_from_rax(reg_or_zero(16));
}

static void emit_exchange(void)
{
    Operand address = aligned_address();

    emit_move(true, RAX, x(reg_or_zero(16)));
    emit_locked(argument(), RAX, address);
    emit_result_from_rax(reg_or_zero(0));
}

static void emit_fetch_and_combine(void)
{
    Operand address = aligned_address();
    uint8_t *again;

    take_rdx();
    may_fault();
    emit_extend(RAX, address, SIZE, false, true);
    again = asm_here();
    emit_move(true, RDX, x(reg_or_zero(16)));
    if (argument() == OP_AND) {
        asm_op(OP_GROUP3 | OP_W, GROUP3_NOT, in_reg(RDX));
    }
    asm_op(argument() | OP_W, RDX, in_reg(RAX));
    emit_locked(OP_CMPXCHG, RDX, address);
    asm_branch(OP_JCC | CC_NE, again);
    emit_result_from_rax(reg_or_zero(0));
}

static void emit_barrier(void)
{
    enum { LOADS = 1, STORES = 2 };

    if (emitter.is_parallel && bits(8, 2) != LOADS && bits(8, 2) != STORES) {
        /* This is locked, and leaves the flags alone. */
        asm_op(OP_XCHG, RAX, at(RSP, -8));
    }
}

const Pattern atomic_patterns[] = {
    { "ss 001000 110 11111 1 11111 nnnnn ttttt", emit_load_acquire },
    { "ss 111000 101 11111 1 10000 nnnnn ttttt", emit_load_acquire,
      NEEDS_RCPC },
    { "ss 001000 100 11111 1 11111 nnnnn ttttt", emit_store_release },
    { "ss 001000 010 11111 a 11111 nnnnn ttttt", emit_load_exclusive },
    { "ss 001000 000 sssss r 11111 nnnnn ttttt", emit_store_exclusive },
    { "ss 001000 1a1 sssss r 11111 nnnnn ttttt", emit_compare_and_swap,
      NEEDS_LSE },
    { "ss 111000 ar1 sssss 0 00000 nnnnn ttttt", emit_exchange, NEEDS_LSE,
      OP_XADD },
    { "ss 111000 ar1 sssss 1 00000 nnnnn ttttt", emit_exchange, NEEDS_LSE,
      OP_XCHG },
    { "ss 111000 ar1 sssss 0 00100 nnnnn ttttt", emit_fetch_and_combine,
      NEEDS_LSE, OP_AND },
    { "ss 111000 ar1 sssss 0 01000 nnnnn ttttt", emit_fetch_and_combine,
      NEEDS_LSE, OP_XOR },
    { "ss 111000 ar1 sssss 0 01100 nnnnn ttttt", emit_fetch_and_combine,
      NEEDS_LSE, OP_OR },
    { "11010101 00000011 0011 .... 010 11111", emit_clear_exclusive },
    { "11010101 00000011 0011 ddkk 10. 11111", emit_barrier },
    { }
};
