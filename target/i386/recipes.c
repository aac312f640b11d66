/*
 * The rarer recipes for flags; see flags.h
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "target/i386/flags.h"

static uint32_t flags_of_part(X86FlagPart part)
{
    MemOp size = FIELD_EX32(part.kind, PART, SIZE);
    bool bit = extract64(part.value, FIELD_EX32(part.kind, PART, BIT), 1);
    bool top = extract64(part.value, (8 << size) - 1, 1);
    bool second = extract64(part.value, (8 << size) - 2, 1);

    switch (FIELD_EX32(part.kind, PART, KIND)) {
    case PART_INC:
        return helper_cc_compute_all(part.value, 0, 0, CC_OP_INCB + size);
    case PART_DEC:
        return helper_cc_compute_all(part.value, 0, 0, CC_OP_DECB + size);
    case PART_ROL:
        return (part.value & 1) * CC_C | (top ^ (part.value & 1)) * CC_O;
    case PART_ROR:
        return top * CC_C | (top ^ second) * CC_O;
    case PART_BIT:
        return bit * CC_C;
    default:
        return !bit * CC_C;
    }
}

static uint32_t flags_with_parts(uint32_t recipe, target_ulong a,
                                 target_ulong b)
{
    static const uint32_t members[] = { CC_C, CC_O, CC_S | CC_Z | CC_A | CC_P };
    CPUX86State *env = cpu_env(current_cpu);
    uint32_t flags = helper_cc_compute_all(a, b, env->cc_src2,
                                           recipe & ~R_RECIPE_PARTS_MASK);

    for (int i = 0; i < ARRAY_SIZE(members); i++) {
        if (FIELD_EX32(recipe, RECIPE, PARTS) & BIT(i)) {
            flags &= ~members[i];
            flags |= flags_of_part(env->cc_parts[i]) & members[i];
        }
    }
    return flags;
}

static uint32_t flags_of_fcmp(uint32_t nzcv)
{
    return extract32(nzcv, 28, 1) ? CC_Z | CC_P | CC_C :
           extract32(nzcv, 30, 1) * CC_Z | extract32(nzcv, 31, 1) * CC_C;
}

CCOp flags_follow_rare_recipe(uint32_t recipe, target_ulong *a, target_ulong *b)
{
    CCOp op = FIELD_EX32(recipe, RECIPE, OP);
    Combine combine = FIELD_EX32(recipe, RECIPE, COMBINE);
    int64_t product;
    int32_t product32;

    if (FIELD_EX32(recipe, RECIPE, PARTS)) {
        *b = flags_with_parts(recipe, *a, *b);
        return CC_OP_EFLAGS;
    }
    if (combine == COMBINE_FCMP) {
        *b = flags_of_fcmp(*a);
    } else if (combine == COMBINE_MINUEND) {
        *b -= *a;
    } else if (op == CC_OP_MULQ) {
        *b = smul64_overflow(*a, *b, &product);
        *a = product;
    } else if (op == CC_OP_MULL) {
        *b = smul32_overflow(*a, *b, &product32);
        *a = product32;
    } else if (op >= CC_OP_SHLB && op <= CC_OP_SHLQ) {
        *b = *a << ((*b - 1) & 63);
        *a = *b << 1;
    } else if (combine == COMBINE_SHIFT) {
        *b = extract64(*a, 0, 8 << cc_op_size(op)) >> ((*b - 1) & 63);
        *a = *b >> 1;
    } else {
        *b = sextract64(*a, 0, 8 << cc_op_size(op)) >> ((*b - 1) & 63);
        *a = (target_long)*b >> 1;
    }
    return op;
}
