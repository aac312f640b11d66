/*
 * Tracks recipes for the flags (see flags.h), and tests conditions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define RECIPE_GET(recipe, field) FIELD_EX64(recipe, RECIPE, field)
#define RECIPE_SET(recipe, field, value) \
    ((recipe) = FIELD_DP64(recipe, RECIPE, field, value))

static uint64_t current_recipe(const DisasContext *s)
{
    return s->trace.recipe ?: s->cc_op;
}

static uint64_t unwind_word(const DisasContext *s)
{
    return FIELD_DP64(current_recipe(s), UNWIND, SP_LAG, s->trace.sp_lag);
}

/* Makes a fault in this instruction see the state as it is now. */
static void unwind_to_here(DisasContext *s)
{
    tcg_set_insn_start_param(s->base.insn_start, 1, unwind_word(s));
}

static TCGv recipe_a(uint64_t recipe)
{
    unsigned reg = RECIPE_GET(recipe, A_REG);

    return reg ? cpu_regs[reg - 1] : cpu_cc_dst;
}

static TCGv recipe_b(uint64_t recipe)
{
    unsigned reg = RECIPE_GET(recipe, B_REG);

    if (RECIPE_GET(recipe, B_IS_IMMEDIATE)) {
        return tcg_constant_tl(FIELD_SEX64(recipe, RECIPE, IMMEDIATE));
    }
    return reg ? cpu_regs[reg - 1] : cpu_cc_src;
}

static bool recipe_uses_b(uint64_t recipe)
{
    return RECIPE_GET(recipe, COMBINE) != COMBINE_A ||
           (cc_op_live(RECIPE_GET(recipe, OP)) & USES_CC_SRC);
}

/* Sets the flags. The instruction must be past its last chance to fault. */
static void set_recipe(DisasContext *s, uint64_t recipe)
{
    CCOp op = RECIPE_GET(recipe, OP);

    if (RECIPE_GET(recipe, A_REG) || op == CC_OP_EFLAGS) {
        tcg_gen_discard_tl(cpu_cc_dst);
    }
    if (RECIPE_GET(recipe, B_REG) || RECIPE_GET(recipe, B_IS_IMMEDIATE) ||
        !recipe_uses_b(recipe)) {
        tcg_gen_discard_tl(cpu_cc_src);
    }
    if (!s->trace.recipe) {
        tcg_gen_discard_tl(cpu_cc_src2);
        tcg_gen_discard_i32(cpu_cc_op);
    }
    s->trace.recipe = recipe;
    s->cc_op = op;
    s->cc_op_dirty = true;
}

/* Call before writing @reg, in an instruction that keeps the flags. */
static void gen_release_reg(DisasContext *s, int reg)
{
    if (RECIPE_GET(s->trace.recipe, A_REG) == reg + 1) {
        tcg_gen_mov_tl(cpu_cc_dst, cpu_regs[reg]);
        RECIPE_SET(s->trace.recipe, A_REG, 0);
    }
    if (RECIPE_GET(s->trace.recipe, B_REG) == reg + 1) {
        tcg_gen_mov_tl(cpu_cc_src, cpu_regs[reg]);
        RECIPE_SET(s->trace.recipe, B_REG, 0);
    }
}

static void gen_settle_product(TCGv a, TCGv b, MemOp size)
{
    TCGv high = tcg_temp_new(), extension = tcg_temp_new();

    if (size == MO_64) {
        tcg_gen_muls2_tl(cpu_cc_dst, high, a, b);
        tcg_gen_sari_tl(extension, cpu_cc_dst, 63);
    } else {
        tcg_gen_ext32s_tl(high, a);
        tcg_gen_ext32s_tl(extension, b);
        tcg_gen_mul_tl(high, high, extension);
        tcg_gen_ext32s_tl(extension, high);
        tcg_gen_mov_tl(cpu_cc_dst, high);
    }
    tcg_gen_sub_tl(cpu_cc_src, extension, high);
}

/* Puts the flags in the form that QEMU's own emitters expect. */
static void gen_settle_flags(DisasContext *s)
{
    uint64_t recipe = s->trace.recipe;
    uint8_t live;
    TCGv a, b;

    if (!recipe) {
        return;
    }
    s->trace.recipe = 0;
    live = cc_op_live(s->cc_op);
    a = recipe_a(recipe);
    b = recipe_b(recipe);

    switch (RECIPE_GET(recipe, COMBINE)) {
    case COMBINE_A:
        if (live & USES_CC_SRCT) {
            tcg_gen_add_tl(s->cc_srcT, a, b);
        }
        tcg_gen_mov_tl(cpu_cc_dst, a);
        break;
    case COMBINE_SUB:
        tcg_gen_mov_tl(s->cc_srcT, a);
        tcg_gen_sub_tl(cpu_cc_dst, a, b);
        break;
    case COMBINE_AND:
        tcg_gen_and_tl(cpu_cc_dst, a, b);
        break;
    case COMBINE_IMUL:
        gen_settle_product(a, b, cc_op_size(s->cc_op));
        return;
    }
    if (live & USES_CC_SRC) {
        tcg_gen_mov_tl(cpu_cc_src, b);
    }
}

/* Leaves the flags where the next block looks for them. */
static void gen_store_recipe(uint64_t recipe)
{
    if (RECIPE_GET(recipe, A_REG)) {
        tcg_gen_mov_tl(cpu_cc_dst, recipe_a(recipe));
    }
    if (RECIPE_GET(recipe, B_REG)) {
        tcg_gen_mov_tl(cpu_cc_src, recipe_b(recipe));
    }
    tcg_gen_movi_i32(cpu_cc_op, recipe);
}

static void gen_discard_flags(void)
{
    tcg_gen_discard_tl(cpu_cc_dst);
    tcg_gen_discard_tl(cpu_cc_src);
    tcg_gen_discard_tl(cpu_cc_src2);
    tcg_gen_discard_i32(cpu_cc_op);
}

typedef struct Condition {
    TCGCond cond;
    TCGv a, b;
    bool narrow;    /* compares only the low 32 bits */
} Condition;

static void gen_branch_if(Condition c, TCGLabel *label)
{
    (c.narrow ? tcg_gen_narrow_brcond : tcg_gen_brcond_i64)(c.cond, c.a, c.b,
                                                            label);
}

static Condition widened(Condition c, MemOp size)
{
    bool sign = is_signed_cond(c.cond);

    return (Condition) { c.cond, gen_ext_tl(NULL, c.a, size, sign),
                         gen_ext_tl(NULL, c.b, size, sign) };
}

static Condition compare(TCGCond cond, TCGv a, TCGv b, MemOp size)
{
    Condition c = { cond, a, b, size == MO_32 };

    return size < MO_32 ? widened(c, size) : c;
}

static Condition test_bits(TCGCond cond, TCGv value, target_ulong mask)
{
    return (Condition) { cond, value, tcg_constant_tl(mask) };
}

static TCGv gen_recipe_result(uint64_t recipe)
{
    TCGv result;

    if (RECIPE_GET(recipe, COMBINE) == COMBINE_A) {
        return recipe_a(recipe);
    }
    result = tcg_temp_new();
    if (RECIPE_GET(recipe, COMBINE) == COMBINE_SUB) {
        tcg_gen_sub_tl(result, recipe_a(recipe), recipe_b(recipe));
    } else {
        tcg_gen_and_tl(result, recipe_a(recipe), recipe_b(recipe));
    }
    return result;
}

static Condition zero_condition(uint64_t recipe, MemOp size)
{
    target_ulong mask = MAKE_64BIT_MASK(0, 8 << size);
    Combine combine = RECIPE_GET(recipe, COMBINE);

    if (combine == COMBINE_SUB) {
        return compare(TCG_COND_EQ, recipe_a(recipe), recipe_b(recipe), size);
    }
    if (combine == COMBINE_AND && RECIPE_GET(recipe, B_IS_IMMEDIATE)) {
        return test_bits(TCG_COND_TSTEQ, recipe_a(recipe),
                         mask & FIELD_SEX64(recipe, RECIPE, IMMEDIATE));
    }
    if (combine == COMBINE_AND && size >= MO_32) {
        return compare(TCG_COND_TSTEQ, recipe_a(recipe), recipe_b(recipe),
                       size);
    }
    return test_bits(TCG_COND_TSTEQ, gen_recipe_result(recipe), mask);
}

static Condition subtraction_condition(uint64_t recipe, TCGCond cond,
                                       MemOp size)
{
    TCGv minuend = recipe_a(recipe);

    if (RECIPE_GET(recipe, COMBINE) == COMBINE_A) {
        minuend = tcg_temp_new();
        tcg_gen_add_tl(minuend, recipe_a(recipe), recipe_b(recipe));
    }
    return compare(cond, minuend, recipe_b(recipe), size);
}

/* A sum overflows if its sign differs from that of both addends. */
static Condition overflow_condition(uint64_t recipe, bool adds, MemOp size)
{
    TCGv result = gen_recipe_result(recipe), b = recipe_b(recipe);
    TCGv a = tcg_temp_new(), sign = tcg_temp_new();

    (adds ? tcg_gen_sub_tl : tcg_gen_add_tl)(a, result, b);
    tcg_gen_xor_tl(sign, adds ? result : a, b);
    tcg_gen_xor_tl(a, a, result);
    tcg_gen_and_tl(sign, sign, a);
    return test_bits(TCG_COND_TSTNE, sign, 1ull << ((8 << size) - 1));
}

/* Returns false for the rare conditions that need settled flags. */
static bool recipe_condition(uint64_t recipe, int jcc, Condition *c)
{
    CCOp op = RECIPE_GET(recipe, OP);
    MemOp size;

    if (CC_OP_HAS_EFLAGS(op) || RECIPE_GET(recipe, COMBINE) == COMBINE_IMUL) {
        return false;
    }
    size = cc_op_size(op);
    op -= size;
    if (op == CC_OP_LOGICB) {
        /* CF and OF are clear. */
        jcc = jcc == JCC_BE ? JCC_Z : jcc == JCC_L ? JCC_S : jcc;
    }

    if (jcc == JCC_Z) {
        *c = zero_condition(recipe, size);
    } else if (jcc == JCC_S) {
        *c = test_bits(TCG_COND_TSTNE, gen_recipe_result(recipe),
                       1ull << ((8 << size) - 1));
    } else if (op == CC_OP_LOGICB && jcc == JCC_LE) {
        *c = compare(TCG_COND_LE, gen_recipe_result(recipe),
                     tcg_constant_tl(0), size);
    } else if (op == CC_OP_ADDB && jcc == JCC_B) {
        *c = compare(TCG_COND_LTU, recipe_a(recipe), recipe_b(recipe), size);
    } else if ((op == CC_OP_ADDB || op == CC_OP_SUBB) && jcc == JCC_O) {
        *c = overflow_condition(recipe, op == CC_OP_ADDB, size);
    } else if (op == CC_OP_SUBB && jcc != JCC_P) {
        static const TCGCond conds[] = {
            [JCC_B] = TCG_COND_LTU, [JCC_BE] = TCG_COND_LEU,
            [JCC_L] = TCG_COND_LT, [JCC_LE] = TCG_COND_LE,
        };

        *c = subtraction_condition(recipe, conds[jcc], size);
    } else {
        return false;
    }
    return true;
}

/* @code is the low four bits of Jcc, SETcc or CMOVcc. Must precede faults. */
static Condition gen_condition(DisasContext *s, int code)
{
    Condition c;
    CCPrepare cc;

    if (s->trace.recipe && recipe_condition(s->trace.recipe, code >> 1, &c)) {
        c.cond = code & 1 ? tcg_invert_cond(c.cond) : c.cond;
        return c;
    }
    gen_settle_flags(s);
    cc = gen_prepare_cc(s, code, NULL);
    unwind_to_here(s);
    return (Condition) { cc.cond, cc.reg,
                         cc.use_reg2 ? cc.reg2 : tcg_constant_tl(cc.imm) };
}
