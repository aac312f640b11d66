/*
 * Steps that several vector instructions share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

#define A(byte) (VEX_66 | 0x##byte)
#define B(byte) (VEX_38 | 0x##byte)

Opcode lanewise(Lanewise operation, int size)
{
    static const Opcode opcodes[LANEWISE_COUNT][4] = {
        [LANE_ADD] = { A(fc), A(fd), A(fe), A(d4) },
        [LANE_SUB] = { A(f8), A(f9), A(fa), A(fb) },
        [LANE_MUL] = { 0, A(d5), B(40) },
        [LANE_ABS] = { B(1c), B(1d), B(1e) },
        [LANE_EQUAL] = { A(74), A(75), A(76), B(29) },
        [LANE_GREATER] = { A(64), A(65), A(66), B(37) },
        [LANE_AVERAGE] = { A(e0), A(e3) },
        [LANE_BROADCAST] = { B(78), B(79), B(58), B(59) },
        [LANE_ZIP_LOW] = { A(60), A(61), A(62), A(6c) },
        [LANE_ZIP_HIGH] = { A(68), A(69), A(6a), A(6d) },
        [LANE_MAX] = { B(3c), A(ee), B(3d) }, { A(de), B(3e), B(3f) },
        [LANE_MIN] = { B(38), A(ea), B(39) }, { A(da), B(3a), B(3b) },
        [LANE_SATURATING_ADD] = { A(ec), A(ed) }, { A(dc), A(dd) },
        [LANE_SATURATING_SUB] = { A(e8), A(e9) }, { A(d8), A(d9) },
    };

    refuse_if(!opcodes[operation][size]);
    return opcodes[operation][size];
}

int lane_size(void)
{
    refuse_if(IS_SCALAR ? bits(22, 2) != MO_64
                        : bits(22, 2) == MO_64 && !bit(30));
    return bits(22, 2);
}

int narrow_lane_size(void)
{
    return refuse_if(bits(22, 2) == MO_64) ? MO_8 : bits(22, 2);
}

void set_vector(Reg value)
{
    v_set_low(RD, value, IS_FULL ? MO_128 : MO_64);
}

void set_vector_by(Opcode op, Reg a, Operand b)
{
    Reg result = v_result(RD);

    vop(op, result, a, b);
    set_vector(result);
}

void set_half(Reg value)
{
    if (bit(30)) {
        set_vector_by(PUNPCKLQDQ, v_reg(RD), in_reg(value));
    } else {
        set_vector(value);
    }
}

Reg computed(Opcode op, Reg a, Operand b)
{
    Reg result = v_temp();

    vop(op, result, a, b);
    return result;
}

Reg broadcast(int n, int size, int index)
{
    Operand from = v(n);
    uint64_t bytes = 0x0706050403020100 + 0x0101010101010101 * (index << size);

    if (index && from.is_register) {
        return computed(PSHUFB, from.base, v_repeated(size, bytes));
    }
    return computed(lanewise(LANE_BROADCAST, size), 0,
                    displaced(from, index << size));
}

Operand second_operand(int size)
{
    int index = bit(11) << 2 | bits(20, 2);

    if (!bit(24)) {
        return v(RM);
    }
    if (refuse_if(size == MO_8 || (size == MO_64 && bit(21)))) {
        return v(RM);
    }
    return in_reg(broadcast(size == MO_16 ? RM % 16 : RM, size,
                            index >> (size - MO_16)));
}

Reg widened(Operand from, bool half, int size, bool is_unsigned)
{
    static const uint8_t offsets[] = { 0, 3, 5 };
    Reg result = v_temp();

    if (half && from.is_register) {
        vop(PUNPCKHQDQ, result, from.base, from);
        from = in_reg(result);
    } else if (half) {
        from = displaced(from, 8);
    }
    vop((is_unsigned ? PMOVZXBW : PMOVSXBW) + offsets[size], result, 0, from);
    return result;
}

Reg permuted(const Operand *sources, const uint8_t *map)
{
    Reg result = v_temp(), scratch = v_temp(), part = result;

    for (int source = 0; source < 4; source++) {
        uint8_t picks[16];
        bool is_used = false;

        for (int i = 0; i < 16; i++) {
            picks[i] = map[i] / 16 == source ? map[i] % 16 : NO_BYTE;
            is_used |= picks[i] != NO_BYTE;
        }
        if (is_used) {
            Reg from = sources[source].is_register ? sources[source].base
                                                   : part;

            v_move(from, sources[source]);
            vop(PSHUFB, part, from,
                v_constant(ldq_le_p(picks), ldq_le_p(picks + 8)));
            if (part != result) {
                vop(POR, result, result, in_reg(part));
            }
            part = scratch;
        }
    }
    return result;
}

/* Puts the even lanes in the low half, and the odd ones in the high. */
static Operand unzipping_map(int size)
{
    static const uint64_t evens[] = {
        0x0e0c0a0806040200, 0x0d0c090805040100, 0x0b0a090803020100,
    };

    return v_constant(evens[size],
                      evens[size] + (0x0101010101010101 << size));
}

void emit_unzip(int size, Reg *even, Reg *odd)
{
    Reg a = v_reg(RN), b = RM == RN ? a : v_reg(RM);

    *even = v_temp();
    *odd = v_temp();
    if (!bit(30)) {
        vop(PUNPCKLQDQ, *even, a, in_reg(b));
        a = b = *even;
    }
    if (size == MO_32) {
        vop_imm(SHUFPS, *odd, a, in_reg(b), 0xdd);
        vop_imm(SHUFPS, *even, a, in_reg(b), 0x88);
        return;
    }
    if (size < MO_32) {
        Reg sorted = computed(PSHUFB, a, unzipping_map(size));

        if (a != b) {
            vop(PSHUFB, *even, b, unzipping_map(size));
        }
        b = a != b ? *even : sorted;
        a = sorted;
    }
    vop(PUNPCKHQDQ, *odd, a, in_reg(b));
    vop(PUNPCKLQDQ, *even, a, in_reg(b));
}

void emit_lane_shift(int kind, int size, Reg result, Reg from, int count)
{
    static const uint8_t members[] = { [LSL] = 6, [LSR] = 2, [ASR] = 4 };
    int width = 8 << size;

    if (kind == ASR && (size == MO_8 || size == MO_64)) {
        Operand sign;

        count = MIN(count, width - 1);
        sign = v_repeated(size, BIT_ULL(width - 1 - count));
        emit_lane_shift(LSR, size, result, from, count);
        vop(PXOR, result, result, sign);
        vop(lanewise(LANE_SUB, size), result, result, sign);
        return;
    }
    vop_imm(PSHIFTW + MAX(size, MO_16) - MO_16, members[kind], result,
            in_reg(from), count);
    if (size == MO_8) {
        vop(PAND, result, result,
            v_repeated(MO_8, kind == LSL ? 0xff << count : 0xff >> count));
    }
}

void emit_byte_shift(int kind, Reg result, Reg from, int count)
{
    vop_imm(PSHIFTQ, kind == LSL ? 7 : 3, result, in_reg(from), count);
}

void emit_note_saturation(Reg a, Reg b, bool is_full)
{
    vop(PXOR, a, a, in_reg(b));
    if (!is_full) {
        vop(MOVQ, a, 0, in_reg(a));
    }
    vop(POR, a, a, ENV(vfp.qc));
    vop(MOVDQU_OUT, a, 0, ENV(vfp.qc));
}

void emit_narrow(Reg from, int size, Narrowing how)
{
    static const Opcode packs[][2] = {
        { PACKUSWB, PACKSSWB }, { PACKUSDW, PACKSSDW },
    };
    Reg result = v_temp(), within = from;

    if (how == TRUNCATE) {
        vop(PSHUFB, result, from, unzipping_map(size));
        set_half(result);
        return;
    }
    if (refuse_if(size == MO_32)) {
        return;
    }
    if (how == SATURATE_UNSIGNED) {
        vop(lanewise(LANE_MIN + 1, size + 1), result, from,
            v_repeated(size + 1, MAKE_64BIT_MASK(0, 8 << size)));
        within = result;
    }
    vop(packs[size][how == SATURATE_SIGNED], result, within, in_reg(within));
    emit_note_saturation(widened(in_reg(result), false, size,
                                 how != SATURATE_SIGNED), from, true);
    set_half(result);
}
