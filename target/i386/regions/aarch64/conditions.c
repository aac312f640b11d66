/*
 * Tests the guest's conditions, from NZCV or else from the flags' recipe
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

/* The functions here return false if they know of no short way. */

static const Test never = { IS_ZERO, true, ZR, MO_64 };

static Test negated(Test test)
{
    test.is_negated ^= 1;
    return test;
}

static Test bit_is_set(Reg reg, int bit)
{
    return (Test) { BIT_IS_CLEAR, true, reg, bit };
}

static Test is_negative(Reg reg, MemOp size)
{
    return bit_is_set(reg, bits_of(size) - 1);
}

static Test is_zero(Reg reg, MemOp size)
{
    if (size < MO_32 && !is_zero_extended(&(Operand) { REGISTER, reg, size })) {
        extend(MO_32, T0, reg, size);
        reg = T0;
    }
    return (Test) { IS_ZERO, false, reg, size };
}

static Test either(Cond first, Cond second)
{
    cset(T0, first);
    op_if(CSINC, MO_32, T0, T0, ZR, second ^ 1);
    return negated(is_zero(T0, MO_32));
}

void clobber_nzcv(void)
{
    claim(NZCV);
    now.nzcv = 0;
}

static bool is_in(Nzcv nzcv, FlagCondition condition, Test *test)
{
    unsigned entry = extract32(nzcv, condition * 4, 4);
    unsigned carry = extract32(nzcv, IF_BELOW * 4, 4);
    unsigned zero = extract32(nzcv, IF_ZERO * 4, 4);

    if (entry) {
        *test = (Test) { BY_NZCV, .detail = entry - 1 };
    } else if (condition == IF_BELOW_OR_EQUAL && carry && zero) {
        *test = either(carry - 1, zero - 1);
    } else {
        return false;
    }
    return true;
}

/* After code that has put the recipe's flags in NZCV again. */
static bool is_recomputed(Nzcv nzcv, FlagCondition condition, Test *test)
{
    now.nzcv = nzcv_for(nzcv, conditions_without(part_classes(now.flags.part)));
    return is_in(nzcv, condition, test);
}

/* Narrow operands go to the top of a register, which then has their flags. */
static void compare(uint32_t insn, MemOp size, Reg a, Reg b)
{
    int shift = width_of(size) - bits_of(size);

    clobber_nzcv();
    if (shift) {
        shift_by(LSL, MO_32, T0, a, shift);
        a = T0;
    }
    op_shifted(insn, size, ZR, a, b, LSL, shift);
}

static Reg operand_b(Flags flags)
{
    if (flags.b != CONSTANT) {
        return flags.b;
    }
    if (!flags.constant) {
        return ZR;
    }
    build_constant(T1, flags.constant);
    return T1;
}

static bool test_result(Reg result, MemOp size, FlagCondition condition,
                        Test *test)
{
    if (condition == IF_ZERO) {
        *test = is_zero(result, size);
    } else if (condition == IF_SIGN) {
        *test = is_negative(result, size);
    } else {
        return false;
    }
    return true;
}

static bool test_logic(Flags flags, MemOp size, FlagCondition condition,
                       Test *test)
{
    uint64_t mask = extract64(flags.constant, 0, bits_of(size));
    Reg result = flags.a;

    if (condition == IF_OVERFLOW || condition == IF_BELOW) {
        *test = never;
        return true;
    }
    condition = condition == IF_BELOW_OR_EQUAL ? IF_ZERO :
                condition == IF_LESS ? IF_SIGN : condition;
    if (flags.combine == COMBINE_AND) {
        if (condition == IF_ZERO && is_power_of_2(mask)) {
            *test = negated(bit_is_set(result, ctz64(mask)));
            return true;
        }
        if (!try_logical(AND, size, T0, result, mask)) {
            build_constant(T1, mask);
            op(AND, size, T0, result, T1);
        }
        result = T0;
        if (condition == IF_ZERO) {
            size = MAX(size, MO_32);
        }
    }
    if (condition != IF_LESS_OR_EQUAL) {
        return test_result(result, size, condition, test);
    }
    compare(SUBS, size, result, ZR);
    return is_recomputed(NZCV_OF_SUB, condition, test);
}

static bool test_sum(Flags flags, bool adds, MemOp size,
                     FlagCondition condition, Test *test)
{
    Reg a = T0, b;

    if (test_result(flags.a, size, condition, test)) {
        return true;
    }
    if (condition == IF_PARITY) {
        return false;
    }
    b = operand_b(flags);
    if (flags.combine == COMBINE_MINUEND) {
        op(SUB, size, ADDRESS, b, flags.a);
        a = b;
        b = ADDRESS;
    } else if (b != ZR) {
        op(adds ? SUB : ADD, size, a, flags.a, b);
    } else if (condition == IF_LESS) {
        return test_result(flags.a, size, IF_SIGN, test);
    } else {
        a = flags.a;
    }
    compare(adds ? ADDS : SUBS, size, a, b);
    return is_recomputed(adds ? NZCV_OF_ADD : NZCV_OF_SUB, condition, test);
}

static bool test_step(Reg result, bool adds, MemOp size,
                      FlagCondition condition, Test *test)
{
    if (test_result(result, size, condition, test)) {
        return true;
    }
    if (!(classes_of(condition) & CLASS_OVERFLOW)) {
        return false;
    }
    build_constant(T1, 1);
    op(adds ? SUB : ADD, size, T0, result, T1);
    compare(adds ? ADDS : SUBS, size, T0, T1);
    now.nzcv = NZCV_OF_SIGNS;
    return is_in(now.nzcv, condition, test);
}

static Test product_overflows(Flags flags, MemOp size)
{
    Reg b = operand_b(flags);

    if (size == MO_64) {
        op(MUL, MO_64, T0, flags.a, b);
        op(SMULH, MO_64, T1, flags.a, b);
        op_shifted(EOR, MO_64, T0, T1, T0, ASR, 63);
    } else {
        op(SMULL, MO_64, T0, flags.a, b);
        op_extended(SUB, MO_64, T0, T0, T0, MO_SL);
    }
    return negated(is_zero(T0, MO_64));
}

static bool test_product(Flags flags, MemOp size, FlagCondition condition,
                         Test *test)
{
    *test = flags.combine == COMBINE_IMUL ? product_overflows(flags, size)
                                          : negated(is_zero(flags.b, MO_64));
    return condition == IF_OVERFLOW || condition == IF_BELOW;
}

static bool test_shift(Flags flags, bool is_left, MemOp size,
                       FlagCondition condition, Test *test)
{
    if (flags.combine != COMBINE_A) {
        op(is_left ? LSLV : flags.combine == COMBINE_SHIFT ? LSRV : ASRV,
           size, T0, flags.a, operand_b(flags));
        return size >= MO_32 && test_result(T0, size, condition, test);
    }
    if (condition == IF_BELOW) {
        *test = is_left ? is_negative(flags.b, size) : bit_is_set(flags.b, 0);
        return true;
    }
    return test_result(flags.a, size, condition, test);
}

/* An unordered comparison sets ZF, PF and CF. */
static bool test_float(Flags flags, FlagCondition condition, Test *test)
{
    if (flags.a != NZCV) {
        put(MSR_NZCV | flags.a);
        now.nzcv = 0;
    }
    if (condition == IF_ZERO || condition == IF_LESS_OR_EQUAL) {
        *test = either(EQ, VS);
    } else if (!is_in(GIVES(IF_BELOW, LT) | GIVES(IF_BELOW_OR_EQUAL, LE) |
                      GIVES(IF_PARITY, VS), condition, test)) {
        *test = never;
    }
    return true;
}

static bool test_recipe(Flags flags, FlagCondition condition, Test *test)
{
    MemOp size = flags.op & MO_64;
    CCOp kind = flags.op - size;

    if (flags.combine == COMBINE_FCMP) {
        return test_float(flags, condition, test);
    }
    if (flags.op == CC_OP_DYNAMIC || flags.op == CC_OP_EFLAGS) {
        *test = bit_is_set(flags.b, ctz32(condition == IF_ZERO ? CC_Z : CC_C));
        return flags.op == CC_OP_EFLAGS &&
               (condition == IF_ZERO || condition == IF_BELOW);
    }
    if (flags.op == CC_OP_POPCNT) {
        return test_result(flags.a, MO_64, condition, test);
    }
    switch (kind) {
    case CC_OP_LOGICB:
        return test_logic(flags, size, condition, test);
    case CC_OP_ADDB:
    case CC_OP_SUBB:
        return test_sum(flags, kind == CC_OP_ADDB, size, condition, test);
    case CC_OP_INCB:
    case CC_OP_DECB:
        if (condition == IF_BELOW && flags.b == CONSTANT) {
            *test = never;
            return true;
        }
        return test_step(flags.a, kind == CC_OP_INCB, size, condition, test);
    case CC_OP_MULB:
        return test_product(flags, size, condition, test);
    case CC_OP_SHLB:
    case CC_OP_SARB:
        return test_shift(flags, kind == CC_OP_SHLB, size, condition, test);
    case CC_OP_BMILGB:
    case CC_OP_BLSIB:
        if (condition == IF_BELOW) {
            *test = is_zero(flags.b, size);
            test->is_negated = kind == CC_OP_BLSIB;
            return true;
        }
        /* fall through */
    default:
        return test_result(flags.a, size, condition, test);
    }
}

static bool test_part(Flags flags, FlagCondition condition, Test *test)
{
    switch (flags.part) {
    case PART_INC:
    case PART_DEC:
        return test_step(flags.part_reg, flags.part == PART_INC,
                         flags.part_size, condition, test);
    case PART_ROR:
        *test = is_negative(flags.part_reg, flags.part_size);
        break;
    default:
        *test = bit_is_set(flags.part_reg, flags.bit);
        test->is_negated = flags.part != PART_NOT_BIT;
        break;
    }
    return condition == IF_BELOW;
}

static Test test_eflags(FlagCondition condition)
{
    static const uint16_t any_of[8] = {
        CC_O, CC_C, CC_Z, CC_C | CC_Z, CC_S, CC_P, CC_S, CC_S | CC_Z,
    };

    settle_flags();
    call_helper(HELPER_EFLAGS);
    if (condition >= IF_LESS) {
        op_mask(AND, MO_32, T0, T1, CC_O);
        op_shifted(EOR, MO_32, T1, T1, T0, LSR, ctz32(CC_O / CC_S));
    }
    build_constant(T0, any_of[condition]);
    op(AND, MO_32, T0, T0, T1);
    return negated(is_zero(T0, MO_32));
}

static Test test_condition(FlagCondition condition)
{
    FlagClass classes = classes_of(condition);
    FlagClass in_part = part_classes(now.flags.part) & classes;
    Test test;

    if (is_in(now.nzcv, condition, &test) ||
        (in_part == classes && test_part(now.flags, condition, &test)) ||
        (!in_part && test_recipe(now.flags, condition, &test))) {
        return test;
    }
    return test_eflags(condition);
}

Test test_of(int code)
{
    FlagClass needed = emitter.needed;
    Test test;

    /* The instruction may yet fault. */
    emitter.needed = ALL_CLASSES;
    test = test_condition(code >> 1);
    emitter.needed = needed;
    return code & 1 ? negated(test) : test;
}

Cond cond_of(int code)
{
    FlagClass needed = emitter.needed;
    Test test = test_of(code & ~1);
    Cond cond = test.detail ^ test.is_negated;

    if (test.kind != BY_NZCV) {
        emitter.needed = ALL_CLASSES;
        clobber_nzcv();
        emitter.needed = needed;
        if (test.kind == IS_ZERO) {
            op(ANDS, test.detail, ZR, test.reg, test.reg);
        } else {
            op_mask(ANDS, MO_64, ZR, test.reg, BIT_ULL(test.detail));
        }
        cond = EQ ^ test.is_negated;
        now.nzcv = GIVES(code >> 1, cond);
    }
    return cond ^ (code & 1);
}
