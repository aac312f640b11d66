/*
 * Loads and stores of vector registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vector/lanes.h"

#define RT RD
#define IS_LOAD bit(22)

static void emit_read(Reg result, Operand address, int size)
{
    static const Opcode loads[] = { [MO_32] = MOVD_IN, MOVQ, MOVDQU };
    Reg zero = size < MO_32 ? v_zero() : 0;

    may_fault();
    if (size < MO_32) {
        vop_imm(insertion(size), result, zero, address, 0);
    } else {
        vop(loads[size], result, 0, address);
    }
}

static void emit_write(Reg value, Operand address, int size)
{
    static const Opcode stores[] = { [MO_32] = MOVD_OUT, MOVQ_OUT, MOVDQU_OUT };

    may_fault();
    if (size < MO_32) {
        vop_imm(extraction(size), value, 0, address, 0);
    } else {
        vop(stores[size], value, 0, address);
    }
}

static void emit_access(bool is_load, int t, Operand address, int size)
{
    if (is_load) {
        Reg result = v_result(t);

        emit_read(result, address, size);
        v_set(t, result);
    } else {
        emit_write(v_reg(t), address, size);
    }
}

static void emit_single(void)
{
    int size = bit(23) << 2 | bits(30, 2);
    Address address;

    if (!refuse_if(size > MO_128)) {
        address = single_address(size);
        emit_access(IS_LOAD, RT, address.operand, size);
        emit_write_back(address);
    }
}

static void emit_pair(void)
{
    int size = MO_32 + bits(30, 2);
    Address address = pair_address(size);

    emit_access(IS_LOAD, RT, address.operand, size);
    emit_access(IS_LOAD, bits(10, 5), displaced(address.operand, 1 << size),
                size);
    emit_write_back(address);
}

static void emit_literal(void)
{
    emit_access(true, RT, literal_address(), MO_32 + bits(30, 2));
}

static Operand structure_address(void)
{
    refuse_if(!bit(23) && RM);
    return at(x_in_reg(reg_or_sp(5), RCX), 0);
}

static void emit_step_over(Operand address, int length)
{
    Reg result;

    if (!bit(23)) {
        return;
    }
    if (RM == 31) {
        address.offset = length;
    } else {
        address.index = x_in_reg(RM, RAX);
    }
    result = x_result(reg_or_sp(5));
    asm_op(OP_LEA | OP_W, result, address);
    x_set(reg_or_sp(5), result);
}

static void emit_consecutive(void)
{
    int size = MO_64 + bit(30), count = argument();
    Operand address = structure_address();

    for (int i = 0; i < count; i++) {
        emit_access(IS_LOAD, RT + i, displaced(address, i << size), size);
    }
    emit_step_over(address, count << size);
}

/* The map for the @n-th register that is loaded, or part that is stored. */
static void map_interleaving(uint8_t *map, int n)
{
    int count = argument(), length = 8 << bit(30), lane = 1 << bits(10, 2);

    memset(map, NO_BYTE, 16);
    for (int at = 0; at < count * length; at++) {
        int reg = at / lane % count;
        int byte = at / lane / count * lane + at % lane;

        if (IS_LOAD && reg == n) {
            map[byte] = at / length * 16 + at % length;
        } else if (!IS_LOAD && at / length == n) {
            map[at % length] = reg * 16 + byte;
        }
    }
}

static void emit_interleaved(void)
{
    int size = MO_64 + bit(30), count = argument();
    Operand address = structure_address(), sources[4];
    uint8_t map[16];

    refuse_if(bits(10, 2) == size);
    for (int i = 0; i < count; i++) {
        sources[i] = IS_LOAD ? in_reg(v_temp()) : v(RT + i);
        if (IS_LOAD) {
            emit_read(sources[i].base, displaced(address, i << size), size);
        }
    }
    for (int i = 0; i < count; i++) {
        Reg part;

        map_interleaving(map, i);
        part = permuted(sources, map);
        if (IS_LOAD) {
            v_set(RT + i, part);
        } else {
            emit_write(part, displaced(address, i << size), size);
        }
        v_release(part);
    }
    emit_step_over(address, count << size);
}

/* For the instructions that move one lane of each register. */
static int register_count(void)
{
    return (bit(13) << 1 | bit(21)) + 1;
}

static void emit_one_lane(void)
{
    int size = argument(), index = (bit(30) << 3 | bits(10, 3)) >> size;
    Operand address = structure_address();

    for (int i = 0; i < register_count(); i++) {
        Reg value = v_reg(RT + i);
        Operand lane = displaced(address, i << size);

        may_fault();
        if (IS_LOAD) {
            vop_imm(insertion(size), value, value, lane, index);
            v_set(RT + i, value);
        } else {
            vop_imm(extraction(size), value, 0, lane, index);
        }
    }
    emit_step_over(address, register_count() << size);
}

static void emit_replicating(void)
{
    int size = bits(10, 2);
    Operand address = structure_address();

    for (int i = 0; i < register_count(); i++) {
        Reg result = v_result(RT + i);

        may_fault();
        vop(lanewise(LANE_BROADCAST, size), result, 0,
            displaced(address, i << size));
        v_set_low(RT + i, result, MO_64 + bit(30));
    }
    emit_step_over(address, register_count() << size);
}

const Pattern vector_memory_patterns[] = {
    { "ss 111101 sl ............ nnnnn ttttt", emit_single },
    { "ss 111100 sl 0 ......... 00 nnnnn ttttt", emit_single },
    { "ss 111100 sl 0 ......... p1 nnnnn ttttt", emit_single },
    { "ss 111100 sl 1 mmmmm e1es 10 nnnnn ttttt", emit_single },
    { "11 10110 .. . ....... ..... ..... .....", NULL },
    { "ss 10110 pp l ....... uuuuu nnnnn ttttt", emit_pair },
    { "11 011100 ................... .....", NULL },
    { "ss 011100 ................... ttttt", emit_literal },

    { "0q001100 pl0 mmmmm 0111 ss nnnnn ttttt", emit_consecutive, 0, 1 },
    { "0q001100 pl0 mmmmm 1010 ss nnnnn ttttt", emit_consecutive, 0, 2 },
    { "0q001100 pl0 mmmmm 0110 ss nnnnn ttttt", emit_consecutive, 0, 3 },
    { "0q001100 pl0 mmmmm 0010 ss nnnnn ttttt", emit_consecutive, 0, 4 },
    { "0q001100 pl0 mmmmm 1000 ss nnnnn ttttt", emit_interleaved, 0, 2 },
    { "0q001100 pl0 mmmmm 0100 ss nnnnn ttttt", emit_interleaved, 0, 3 },
    { "0q001100 pl0 mmmmm 0000 ss nnnnn ttttt", emit_interleaved, 0, 4 },
    { "0i001101 plc mmmmm 00c iii nnnnn ttttt", emit_one_lane, 0, MO_8 },
    { "0i001101 plc mmmmm 01c ii0 nnnnn ttttt", emit_one_lane, 0, MO_16 },
    { "0i001101 plc mmmmm 10c i00 nnnnn ttttt", emit_one_lane, 0, MO_32 },
    { "0i001101 plc mmmmm 10c 001 nnnnn ttttt", emit_one_lane, 0, MO_64 },
    { "0q001101 p1c mmmmm 11c 0ss nnnnn ttttt", emit_replicating },
    { }
};
