/*
 * The addresses of loads and stores
 *
 * A tag in the top byte is left on. The host faults, and TCG replays the
 * access.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"

enum { POST_INDEX = 1, PRE_INDEX = 3 };

/* RDX is left alone if it has the value to store, or the index. */
static Reg base_register(void)
{
    return emitter.in_rdx == reg_or_zero(0) || emitter.in_rdx == reg_or_zero(16)
           ? x_in_reg(reg_or_sp(5), RCX) : x_kept(reg_or_sp(5));
}

static Address stepping_address(int mode, int32_t offset)
{
    return (Address) {
        .operand = at(base_register(),
                      mode == POST_INDEX ? 0 : offset),
        .writes_back = mode == POST_INDEX || mode == PRE_INDEX,
        .step = offset,
    };
}

static Address register_address(int scale)
{
    int shift = bit(12) ? scale : 0, m = reg_or_zero(16);
    Reg base = base_register(), index = RAX;

    if (bit(13)) {
        index = x_in_reg(m, RAX);
    } else {
        emit_extend(RAX, x(m), MO_32, bit(15), true);
    }
    if (shift > 3) {
        asm_op(OP_LEA | OP_W, RAX, indexed(index, index, 0, 0));
        index = RAX;
        shift--;
    }
    return (Address) { indexed(base, index, shift, 0) };
}

Address single_address(int scale)
{
    return bit(24) ? stepping_address(0, bits(10, 12) << scale) :
           bit(21) ? register_address(scale) :
           stepping_address(bits(10, 2), signed_bits(12, 9));
}

Address pair_address(int scale)
{
    return stepping_address(bits(23, 2), signed_bits(15, 7) << scale);
}

Operand literal_address(void)
{
    asm_constant(RCX, emitter.insn->pc + signed_bits(5, 19) * 4);
    return at(RCX, 0);
}

Reg scratch_beside(Operand operand)
{
    return operand.index != RAX ? RAX : operand.base != RCX ? RCX : take_rdx();
}

void emit_write_back(Address address)
{
    if (address.writes_back) {
        Reg result = x_result(reg_or_sp(5));

        asm_op(OP_LEA | OP_W, result, at(address.operand.base, address.step));
        x_set(reg_or_sp(5), result);
    }
}
