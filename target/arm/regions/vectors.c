/*
 * The guest's vector registers, and the region's constants
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/vectors.h"

typedef struct ConstantUse {
    uint8_t *displacement, *end;
    struct ConstantUse *next;
} ConstantUse;

typedef struct Constant {
    uint64_t low, high;
    ConstantUse *uses;
} Constant;

static GArray *constants;

void choose_vector_homes(const Region *region)
{
    int weights[32] = { };
    vaddr loop_end = 0;
    uint32_t used = 0;

    for (int i = 0; i < region->count; i++) {
        const Insn *insn = region->insns[i];
        uint32_t set = insn->detail.vectors_read | insn->detail.vectors_written;

        loop_end = MAX(loop_end, insn->loop_end);
        for (used |= set; set; set &= set - 1) {
            weights[ctz32(set)] += insn->pc <= loop_end ? 16 : 1;
        }
    }
    while (ctpop32(used) > VECTOR_HOMES) {
        int least = ctz32(used);

        for (uint32_t set = used; set; set &= set - 1) {
            least = weights[ctz32(set)] < weights[least] ? ctz32(set) : least;
        }
        used &= ~BIT(least);
    }
    emitter.homed = used;
    constants = constants ?: g_array_new(false, false, sizeof(Constant));
    g_array_set_size(constants, 0);
}

static Operand vector_in_env(int n)
{
    return in_env(offsetof(CPUARMState, vfp.zregs) + n * sizeof(ARMVectorReg));
}

static void emit_transfer(Opcode op, uint32_t set)
{
    for (; set; set &= set - 1) {
        int n = ctz32(set);

        asm_op(op, vector_home(emitter.homed, n), vector_in_env(n));
    }
}

void emit_load_vectors(uint32_t set)
{
    emit_transfer(MOVDQU, set);
    emitter.state.loaded |= set;
}

void emit_store_vectors(uint32_t set)
{
    emit_transfer(MOVDQU_OUT, set);
    emitter.state.dirty &= ~set;
}

Operand v_constant(uint64_t low, uint64_t high)
{
    Constant wanted = { low, high };
    int index = 0;

    for (; emitter.region; index++) {
        if (index == constants->len) {
            g_array_append_val(constants, wanted);
        }
        if (!memcmp(&g_array_index(constants, Constant, index), &wanted, 16)) {
            break;
        }
    }
    return at(FROM_RIP, index);
}

Operand v_repeated(int size, uint64_t value)
{
    return v_constant(dup_const(size, value), dup_const(size, value));
}

bool emit_next_constant(void)
{
    const Constant *constant;

    if (!constants->len) {
        return false;
    }
    constant = &g_array_index(constants, Constant, constants->len - 1);
    asm_nops(-(uintptr_t)asm_here() % 16);
    for (const ConstantUse *use = constant->uses; use; use = use->next) {
        stl_le_p(use->displacement, asm_here() - use->end);
    }
    asm_imm(constant->low, 8);
    asm_imm(constant->high, 8);
    g_array_set_size(constants, constants->len - 1);
    return true;
}

static void emit_vop(Opcode op, Reg result, Reg a, Operand b, int immediate,
                     int immediate_size)
{
    asm_op_imm(op | a << OP_VVVV_SHIFT, result, b, immediate, immediate_size);
    if (b.base == FROM_RIP && emitter.region) {
        Constant *constant = &g_array_index(constants, Constant, b.offset);
        ConstantUse *use = tcg_malloc(sizeof(*use));

        *use = (ConstantUse) {
            asm_here() - immediate_size - 4, asm_here(), constant->uses
        };
        constant->uses = use;
    }
}

void vop(Opcode op, Reg result, Reg a, Operand b)
{
    emit_vop(op, result, a, b, 0, 0);
}

void vop_imm(Opcode op, Reg result, Reg a, Operand b, int immediate)
{
    emit_vop(op, result, a, b, immediate, 1);
}

Reg v_temp(void)
{
    g_assert(emitter.vector_temps < VECTOR_TEMPS);
    return emitter.vector_temps++;
}

void v_release(Reg temp)
{
    emitter.vector_temps = temp;
}

Reg v_zero(void)
{
    Reg zero = v_temp();

    vop(PXOR, zero, zero, in_reg(zero));
    return zero;
}

static bool has_home(int n)
{
    return emitter.homed & BIT(n % 32);
}

Operand v(int n)
{
    n %= 32;
    emitter.insn->detail.vectors_read |= BIT(n);
    if (!has_home(n)) {
        return vector_in_env(n);
    }
    emit_load_vectors(BIT(n) & ~emitter.state.loaded);
    return in_reg(vector_home(emitter.homed, n));
}

Reg v_reg(int n)
{
    Operand place = v(n);
    Reg reg = place.is_register ? place.base : v_temp();

    v_move(reg, place);
    return reg;
}

Reg v_result(int d)
{
    return has_home(d) ? vector_home(emitter.homed, d % 32) : v_temp();
}

void v_set(int d, Reg value)
{
    d %= 32;
    emitter.insn->detail.vectors_written |= BIT(d);
    if (has_home(d)) {
        v_move(vector_home(emitter.homed, d), in_reg(value));
        emitter.state.loaded |= BIT(d);
        emitter.state.dirty |= BIT(d);
    } else {
        vop(MOVDQU_OUT, value, 0, vector_in_env(d));
    }
}

void v_set_low(int d, Reg value, int size)
{
    Reg result = size == MO_128 || (value < VECTOR_TEMPS && !has_home(d))
                 ? value : v_result(d);

    if (size == MO_64) {
        vop(MOVQ, result, 0, in_reg(value));
    } else if (size < MO_64) {
        vop(PAND, result, value, v_constant(MAKE_64BIT_MASK(0, 8 << size), 0));
    }
    v_set(d, result);
}
