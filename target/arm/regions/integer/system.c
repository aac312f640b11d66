/*
 * Hints, system registers and the zeroing of cache lines
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vectors.h"

#define MAX_ZEROED_BLOCK 64

static void emit_read_register(Operand place, bool is_wide)
{
    Reg result = x_result(reg_or_zero(0));

    emit_move(is_wide, result, place);
    x_set(reg_or_zero(0), result);
}

static void emit_read_thread_pointer(void)
{
    emit_read_register(ENV(cp15.tpidr_el[0]), true);
}

static void emit_read_fpcr(void)
{
    emit_read_register(ENV(vfp.fpcr), false);
}

static void emit_read_block_size(void)
{
    x_set_constant(reg_or_zero(0), env_archcpu(emitter.env)->dcz_blocksize);
}

static void emit_zero_block(void)
{
    int size = 4 << env_archcpu(emitter.env)->dcz_blocksize;
    Reg zero = v_zero();

    if (refuse_if(size > MAX_ZEROED_BLOCK)) {
        return;
    }
    clobber_flags();
    emit_move(true, RCX, x(reg_or_zero(0)));
    emit_with_constant(ARITH_AND, true, in_reg(RCX), -size);
    may_fault();
    for (int offset = 0; offset < size; offset += 16) {
        vop(MOVDQU_OUT, zero, 0, at(RCX, offset));
    }
}

const Pattern system_patterns[] = {
    /* NOP and YIELD; BTI, since a plain CPU has none; and the PAC hints. */
    { "11010101 00000011 0010 0000 00. 11111", emit_nothing },
    { "11010101 00000011 0010 0100 ..0 11111", emit_nothing },
    { "11010101 00000011 0010 0000 111 11111", emit_nothing, NEEDS_NO_PAUTH },
    { "11010101 00000011 0010 00.1 ... 11111", emit_nothing, NEEDS_NO_PAUTH },

    { "11010101 00111011 1101 0000 010 ttttt", emit_read_thread_pointer },
    { "11010101 00111011 0100 0100 000 ttttt", emit_read_fpcr },
    { "11010101 00111011 0000 0000 111 ttttt", emit_read_block_size },
    { "11010101 00001011 0111 0100 001 ttttt", emit_zero_block, ON_TRIAL },
    { }
};
