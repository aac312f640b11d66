/*
 * Constants, copies, permutations and logic
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/immediates.h"
#include "target/arm/regions/vector/lanes.h"

static void set_to_constant(uint64_t low, uint64_t high)
{
    Reg result = v_result(RD);

    if (low || high) {
        v_move(result, v_constant(low, high));
    } else {
        vop(PXOR, result, result, in_reg(result));
    }
    v_set(RD, result);
}

static void emit_immediate(void)
{
    int mode = bits(12, 4);
    uint64_t value = asimd_imm_const(bits(16, 3) << 5 | bits(5, 5), mode,
                                     bit(29));

    refuse_if(mode == 15 && bit(29) && !bit(30));
    if (mode < 12 && mode % 2) {
        set_vector_by(bit(29) ? PAND : POR, v_reg(RD),
                      v_constant(value, value));
    } else {
        set_to_constant(value, bit(30) ? value : 0);
    }
}

static void emit_float_immediate(void)
{
    set_to_constant(vfp_expand_imm(MO_32 + bit(22), bits(13, 8)), 0);
}

static void emit_float_copy(void)
{
    v_set_low(RD, v_reg(RN), MO_32 + bit(22));
}

static void emit_read_lane(int size, int index, bool is_signed, bool is_wide)
{
    Reg result = x_result(reg_or_zero(0));
    Operand from = v(RN);

    if (!from.is_register) {
        emit_extend(result, displaced(from, index << size), size, is_signed,
                    is_wide);
    } else if (!index && size >= MO_32) {
        vop(MOVD_OUT | wide(size == MO_64), from.base, 0, in_reg(result));
    } else {
        vop_imm(extraction(size), from.base, 0, in_reg(result), index);
    }
    if (from.is_register && is_signed) {
        emit_extend(result, in_reg(result), size, true, is_wide);
    }
    x_set(reg_or_zero(0), result);
}

static void emit_write_lane(int size, int index)
{
    Reg vector = v_reg(RD);

    vop_imm(insertion(size), vector, vector, x(reg_or_zero(5)), index);
    v_set(RD, vector);
}

static void emit_move_from_general(void)
{
    Reg result = v_result(RD);

    vop(MOVD_IN | wide(bit(31)), result, 0, x(reg_or_zero(5)));
    v_set(RD, result);
}

static void emit_move_to_general(void)
{
    emit_read_lane(MO_32 + bit(31), bit(19), false, bit(31));
}

static void emit_move_to_top_half(void)
{
    emit_write_lane(MO_64, 1);
}

/* The lowest bit that is set gives the size, and those above it the index. */
static int element_size(void)
{
    return refuse_if(!bits(16, 4)) ? MO_8 : ctz32(bits(16, 4));
}

static int element_index(void)
{
    return RM >> (element_size() + 1);
}

static void emit_duplicate_element(void)
{
    Reg value = broadcast(RN, element_size(), element_index());

    refuse_if(element_size() == MO_64 && !bit(30));
    v_set_low(RD, value, IS_SCALAR ? element_size() : MO_64 + bit(30));
}

static void emit_duplicate_general(void)
{
    Reg value = computed(MOVD_IN | OP_W, 0, x(reg_or_zero(5)));

    refuse_if(element_size() == MO_64 && !bit(30));
    set_vector_by(lanewise(LANE_BROADCAST, element_size()), 0, in_reg(value));
}

static void emit_insert_general(void)
{
    emit_write_lane(element_size(), element_index());
}

static void emit_extract_general(void)
{
    int size = element_size();
    bool is_signed = !bit(12);

    refuse_if(is_signed ? size >= MO_32 + bit(30) : (size == MO_64) != bit(30));
    emit_read_lane(size, element_index(), is_signed, bit(30));
}

static void emit_insert_element(void)
{
    int size = element_size(), to = element_index() << size;
    int from = bits(11, 4) >> size << size;
    uint8_t map[16];

    if (size == MO_64 && to && !from) {
        set_vector_by(PUNPCKLQDQ, v_reg(RD), v(RN));
        return;
    }
    for (int i = 0; i < 16; i++) {
        map[i] = i >> size == to >> size ? 16 + from + i - to : i;
    }
    v_set(RD, permuted((Operand[]) { v(RD), v(RN) }, map));
}

static void emit_extract(void)
{
    Reg result = v_temp();

    if (bit(30)) {
        vop_imm(PALIGNR, result, v_reg(RM), v(RN), bits(11, 4));
    } else if (!refuse_if(bit(14))) {
        vop(PUNPCKLQDQ, result, v_reg(RN), v(RM));
        emit_byte_shift(LSR, result, result, bits(11, 4));
    }
    set_vector(result);
}

static void emit_table_lookup(void)
{
    int count = bits(13, 2) + 1;
    Reg indexes = v_reg(RM), result = v_temp(), picks = v_temp();
    Reg table = v_temp();

    for (int i = 0; i < count; i++) {
        Reg from = indexes;

        if (i) {
            vop(PXOR, picks, indexes, v_repeated(MO_8, 16 * i));
            from = picks;
        }
        /* This sets the top bit of what is out of range. */
        vop(lanewise(LANE_SATURATING_ADD + 1, MO_8), picks, from,
            v_repeated(MO_8, 0x70));
        v_move(table, v(RN + i));
        vop(PSHUFB, i ? table : result, table, in_reg(picks));
        if (i) {
            vop(POR, result, result, in_reg(table));
        }
    }
    if (bit(12)) {
        vop(lanewise(LANE_SATURATING_ADD + 1, MO_8), picks, indexes,
            v_repeated(MO_8, 0x80 - 16 * count));
        vop_imm(PBLENDVB, result, result, v(RD), picks << 4);
    }
    set_vector(result);
}

static void emit_zip(void)
{
    bool is_second = bit(14);
    Reg result = computed(lanewise(is_second && bit(30) ? LANE_ZIP_HIGH
                                                        : LANE_ZIP_LOW,
                                   lane_size()), v_reg(RN), v(RM));

    if (is_second && !bit(30)) {
        emit_byte_shift(LSR, result, result, 8);
    }
    set_vector(result);
}

static void emit_unzip_half(void)
{
    Reg even, odd;

    emit_unzip(lane_size(), &even, &odd);
    set_vector(bit(14) ? odd : even);
}

static void emit_transpose(void)
{
    int lane = 1 << lane_size();
    uint8_t map[16];

    if (lane == 8) {
        emit_zip();
        return;
    }
    for (int i = 0; i < 16; i++) {
        map[i] = (i & lane ? 16 : 0) + (i & ~lane) + bit(14) * lane;
    }
    set_vector(permuted((Operand[]) { v(RN), v(RM) }, map));
}

static void emit_reverse(void)
{
    int group = argument(), size = bits(22, 2);
    uint8_t map[16];

    refuse_if(size >= group);
    for (int i = 0; i < 16; i++) {
        map[i] = i ^ (((1 << group) - 1) & -(1 << size));
    }
    set_vector_by(PSHUFB, v_reg(RN),
                  v_constant(ldq_le_p(map), ldq_le_p(map + 8)));
}

static void emit_logic(void)
{
    if (argument() == POR && RN == RM) {
        set_vector(v_reg(RN));
    } else {
        set_vector_by(argument(), v_reg(RM), v(RN));
    }
}

static void emit_not(void)
{
    set_vector_by(PXOR, v_reg(RN), v_constant(-1, -1));
}

static void emit_or_not(void)
{
    set_vector_by(POR, computed(PXOR, v_reg(RM), v_constant(-1, -1)), v(RN));
}

static void emit_choose_bits(int mask, int if_set, int if_clear)
{
    Reg difference = computed(PXOR, v_reg(if_set), v(if_clear));

    vop(PAND, difference, difference, v(mask));
    set_vector_by(PXOR, difference, v(if_clear));
}

static void emit_select_bits(void)
{
    emit_choose_bits(RD, RN, RM);
}

static void emit_insert_bits(void)
{
    emit_choose_bits(RM, bit(22) ? RD : RN, bit(22) ? RN : RD);
}

const Pattern vector_move_patterns[] = {
    { "0qo 0111100000 iii cccc 01 iiiii ddddd", emit_immediate },
    { "000 11110 0s1 iiiiiiii 100 00000 ddddd", emit_float_immediate },
    { "000 11110 0s1 00000 010000 nnnnn ddddd", emit_float_copy },
    { "000 11110 001 00111 000000 nnnnn ddddd", emit_move_from_general },
    { "100 11110 011 00111 000000 nnnnn ddddd", emit_move_from_general },
    { "100 11110 101 01111 000000 nnnnn ddddd", emit_move_to_top_half },
    { "000 11110 001 00110 000000 nnnnn ddddd", emit_move_to_general },
    { "100 11110 011 00110 000000 nnnnn ddddd", emit_move_to_general },
    { "100 11110 101 01110 000000 nnnnn ddddd", emit_move_to_general },

    { "0q0 01110 000 iiiii 000001 nnnnn ddddd", emit_duplicate_element },
    { "010 11110 000 iiiii 000001 nnnnn ddddd", emit_duplicate_element },
    { "0q0 01110 000 iiiii 000011 nnnnn ddddd", emit_duplicate_general },
    { "010 01110 000 iiiii 000111 nnnnn ddddd", emit_insert_general },
    { "0q0 01110 000 iiiii 001u11 nnnnn ddddd", emit_extract_general },
    { "011 01110 000 iiiii 0iiii1 nnnnn ddddd", emit_insert_element },

    { "0q1 01110 000 mmmmm 0iiii0 nnnnn ddddd", emit_extract },
    { "0q0 01110 000 mmmmm 0llx00 nnnnn ddddd", emit_table_lookup },
    { "0q0 01110 ss0 mmmmm 0h0110 nnnnn ddddd", emit_unzip_half },
    { "0q0 01110 ss0 mmmmm 0h1010 nnnnn ddddd", emit_transpose },
    { "0q0 01110 ss0 mmmmm 0h1110 nnnnn ddddd", emit_zip },
    { "0q0 01110 ss1 00000 000010 nnnnn ddddd", emit_reverse, 0, MO_64 },
    { "0q1 01110 ss1 00000 000010 nnnnn ddddd", emit_reverse, 0, MO_32 },
    { "0q0 01110 ss1 00000 000110 nnnnn ddddd", emit_reverse, 0, MO_16 },

    { "0q0 01110 001 mmmmm 000111 nnnnn ddddd", emit_logic, 0, PAND },
    { "0q0 01110 011 mmmmm 000111 nnnnn ddddd", emit_logic, 0, PANDN },
    { "0q0 01110 101 mmmmm 000111 nnnnn ddddd", emit_logic, 0, POR },
    { "0q0 01110 111 mmmmm 000111 nnnnn ddddd", emit_or_not },
    { "0q1 01110 001 mmmmm 000111 nnnnn ddddd", emit_logic, 0, PXOR },
    { "0q1 01110 011 mmmmm 000111 nnnnn ddddd", emit_select_bits },
    { "0q1 01110 1f1 mmmmm 000111 nnnnn ddddd", emit_insert_bits },
    { "0q1 01110 001 00000 010110 nnnnn ddddd", emit_not },
    { }
};
