/*
 * Short code for the most common integer instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* The emitters here return false, having emitted nothing, to decline. */

static TCGAddress gen_effective_address(DisasContext *s, AddressParts parts)
{
    TCGAddress address = {
        .base = parts.base >= 0 ? cpu_regs[parts.base] : NULL,
        .index = parts.index >= 0 ? cpu_regs[parts.index] : NULL,
        .shift = parts.scale,
        .displacement = parts.disp,
    };

    /* Only RIP-relative and absolute addresses can be this wide. */
    if (parts.disp != address.displacement) {
        return (TCGAddress) { tcg_constant_tl(parts.disp) };
    }
    return address;
}

static TCGAddress gen_operand_address(DisasContext *s, X86DecodedInsn *decode)
{
    TCGAddress address = gen_effective_address(s, decode->mem);

    if (s->override >= 0 && address.base) {
        TCGv base = tcg_temp_new();

        tcg_gen_add_tl(base, address.base, cpu_seg_base[s->override]);
        address.base = base;
    } else if (s->override >= 0) {
        address.base = cpu_seg_base[s->override];
    }
    return address;
}

static bool is_register(const X86DecodedOp *op)
{
    return op->unit == X86_OP_INT && !op->has_ea;
}

/* Whether the emitters here can take the operand. */
static bool is_plain(DisasContext *s, const X86DecodedOp *op)
{
    if (is_register(op)) {
        return op->ot != MO_8 || !byte_reg_is_xH(s, op->n);
    }
    return op->unit == X86_OP_INT || op->unit == X86_OP_IMM ||
           op->unit == X86_OP_SKIP;
}

/* Memory is loaded into @scratch. Bits beyond the operand's size are junk. */
static TCGv gen_read_operand(DisasContext *s, X86DecodedInsn *decode, int n,
                             TCGv scratch)
{
    X86DecodedOp *op = &decode->op[n];

    if (op->unit == X86_OP_IMM) {
        return tcg_constant_tl(op->imm);
    }
    if (!op->has_ea) {
        return cpu_regs[op->n];
    }
    tcg_gen_guest_load(scratch, gen_operand_address(s, decode), op->ot);
    return scratch;
}

/* For instructions that keep the flags. */
static void gen_write_result(DisasContext *s, X86DecodedInsn *decode,
                             TCGv value)
{
    X86DecodedOp *op = &decode->op[0];

    if (op->has_ea) {
        tcg_gen_guest_store(value, gen_operand_address(s, decode), op->ot);
    } else {
        gen_release_reg(s, op->n);
        gen_op_mov_reg_v(s, op->ot, op->n, value);
    }
}

static bool gen_short_MOV(DisasContext *s, X86DecodedInsn *decode)
{
    X86DecodedOp *to = &decode->op[0], *from = &decode->op[1];
    bool sign = decode->e.special == X86_SPECIAL_SExtT0;
    bool extends = sign || decode->e.special == X86_SPECIAL_ZExtT0;
    MemOp memop = from->ot | (sign ? MO_SIGN : 0);
    bool direct = is_register(to) && to->ot >= (sign ? MO_64 : MO_32);
    TCGv value = direct ? cpu_regs[to->n] : s->trace.scratch[0];

    if (to->unit == X86_OP_SKIP) {
        return true;    /* QEMU decodes NOP as a MOV with no operands */
    }
    if (from->unit == X86_OP_SKIP || (from->has_ea && to->has_ea)) {
        return false;   /* CLFLUSH and PREFETCHW */
    }
    if (!from->has_ea && !extends) {
        gen_write_result(s, decode, gen_read_operand(s, decode, 1, NULL));
        return true;
    }
    if (direct) {
        gen_release_reg(s, to->n);
    }
    if (from->has_ea) {
        tcg_gen_guest_load(value, gen_operand_address(s, decode), memop);
    } else {
        tcg_gen_ext_tl(value, cpu_regs[from->n], memop);
    }
    if (!direct) {
        gen_write_result(s, decode, value);
    }
    return true;
}

static bool gen_short_LEA(DisasContext *s, X86DecodedInsn *decode)
{
    X86DecodedOp *to = &decode->op[0];

    if (to->ot < MO_32) {
        return false;
    }
    gen_release_reg(s, to->n);
    tcg_gen_lea(cpu_regs[to->n], gen_effective_address(s, decode->mem), to->ot);
    return true;
}

static TCGAddress stack_address(DisasContext *s, int offset)
{
    return (TCGAddress) { cpu_regs[R_ESP],
                          .displacement = s->trace.sp_lag + offset };
}

static void move_sp(DisasContext *s, int offset)
{
    gen_release_reg(s, R_ESP);
    s->trace.sp_lag += offset;
}

static void gen_settle_sp(DisasContext *s)
{
    tcg_gen_addi_tl(cpu_regs[R_ESP], cpu_regs[R_ESP], s->trace.sp_lag);
    s->trace.sp_lag = 0;
}

/* Whether the instruction can do without an up-to-date RSP. */
static bool allows_sp_lag(DisasContext *s, X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;

    for (int i = 0; i < 3; i++) {
        X86DecodedOp *op = &decode->op[i];

        if (op->has_ea ? decode->mem.base == R_ESP
                       : op->unit == X86_OP_INT && op->n == R_ESP) {
            return false;
        }
    }
    return gen == gen_PUSH || gen == gen_POP || gen == gen_MOV ||
           gen == gen_CALL || gen == gen_RET;
}

static void gen_short_push(DisasContext *s, TCGv value)
{
    tcg_gen_guest_store(value, stack_address(s, -8), MO_64);
    move_sp(s, -8);
}

static void gen_short_pop(DisasContext *s, TCGv value, int extra_bytes)
{
    tcg_gen_guest_load(value, stack_address(s, 0), MO_64);
    move_sp(s, 8 + extra_bytes);
}

static bool gen_short_PUSH(DisasContext *s, X86DecodedInsn *decode)
{
    if (s->dflag == MO_16) {
        return false;
    }
    gen_short_push(s, gen_read_operand(s, decode, 1, s->trace.scratch[0]));
    return true;
}

static bool gen_short_POP(DisasContext *s, X86DecodedInsn *decode)
{
    X86DecodedOp *to = &decode->op[0];

    if (s->dflag == MO_16 || to->has_ea || to->n == R_ESP) {
        return false;
    }
    gen_release_reg(s, to->n);
    gen_short_pop(s, cpu_regs[to->n], 0);
    return true;
}

static bool gen_short_SETcc(DisasContext *s, X86DecodedInsn *decode)
{
    Condition c = gen_condition(s, decode->b & 0xf);
    TCGv value = s->trace.scratch[0];

    (c.narrow ? tcg_gen_narrow_setcond : tcg_gen_setcond_i64)(c.cond, value,
                                                              c.a, c.b);
    gen_write_result(s, decode, value);
    return true;
}

static bool gen_short_CMOVcc(DisasContext *s, X86DecodedInsn *decode)
{
    X86DecodedOp *to = &decode->op[0];
    TCGv reg = cpu_regs[to->n], value;
    Condition c;

    if (to->ot < MO_32) {
        return false;
    }
    c = gen_condition(s, decode->b & 0xf);
    value = gen_read_operand(s, decode, 2, s->trace.scratch[0]);
    gen_release_reg(s, to->n);
    if (c.narrow && to->ot == MO_32) {
        tcg_gen_narrow_movcond(c.cond, reg, c.a, c.b, value, reg);
    } else {
        c = c.narrow ? widened(c, MO_32) : c;
        tcg_gen_movcond_tl(c.cond, reg, c.a, c.b, value, reg);
        tcg_gen_ext_tl(reg, reg, to->ot);
    }
    return true;
}

typedef struct Operation {
    CCOp cc_op;         /* for bytes */
    Combine combine;    /* when the result is not written */
    TCGOpcode narrow;
    void (*wide)(TCGv_i64, TCGv_i64, TCGv_i64);
} Operation;

static void gen_operate_on_reg(DisasContext *s, const Operation *operation,
                               X86DecodedOp *to, TCGv a, TCGv b)
{
    if (to->ot == MO_64) {
        operation->wide(cpu_regs[to->n], a, b);
    } else if (to->ot == MO_32) {
        tcg_gen_narrow_op(operation->narrow, cpu_regs[to->n], a, b);
    } else {
        operation->wide(s->trace.scratch[2], a, b);
        gen_op_mov_reg_v(s, to->ot, to->n, s->trace.scratch[2]);
    }
}

/* Whether @op is a register that keeps its value through the instruction. */
static bool survives(const X86DecodedOp *op, const X86DecodedOp *result)
{
    return is_register(op) && !(is_register(result) && result->n == op->n);
}

/* Adds @op, whose value is @value, to a recipe as A. */
static uint64_t gen_keep_as_a(uint64_t recipe, const X86DecodedOp *op,
                              const X86DecodedOp *result, TCGv value)
{
    if (survives(op, result)) {
        return RECIPE_SET(recipe, A_REG, op->n + 1);
    }
    tcg_gen_mov_tl(cpu_cc_dst, value);
    return recipe;
}

static uint64_t gen_keep_as_b(uint64_t recipe, const X86DecodedOp *op,
                              const X86DecodedOp *result, TCGv value)
{
    if (!recipe_uses_b(recipe)) {
        return recipe;
    }
    if (survives(op, result)) {
        return RECIPE_SET(recipe, B_REG, op->n + 1);
    }
    if (op->unit == X86_OP_IMM &&
        op->imm == sextract64(op->imm, 0, R_RECIPE_IMMEDIATE_LENGTH)) {
        RECIPE_SET(recipe, B_IS_IMMEDIATE, 1);
        return RECIPE_SET(recipe, IMMEDIATE, op->imm);
    }
    tcg_gen_mov_tl(cpu_cc_src, value);
    return recipe;
}

static bool has_same_inputs(const X86DecodedInsn *decode)
{
    return is_register(&decode->op[1]) && is_register(&decode->op[2]) &&
           decode->op[1].n == decode->op[2].n;
}

/* CMP and TEST only note their operands. */
static void gen_comparison(DisasContext *s, X86DecodedInsn *decode,
                           const Operation *operation)
{
    X86DecodedOp *op = decode->op;
    uint64_t recipe = operation->cc_op + op[1].ot;
    TCGv a = gen_read_operand(s, decode, 1, cpu_cc_dst);
    TCGv b = gen_read_operand(s, decode, 2, cpu_cc_src);

    if (operation->combine != COMBINE_AND || !has_same_inputs(decode)) {
        RECIPE_SET(recipe, COMBINE, operation->combine);
    }
    recipe = gen_keep_as_a(recipe, &op[1], &op[0], a);
    set_recipe(s, gen_keep_as_b(recipe, &op[2], &op[0], b));
}

static bool gen_short_arithmetic(DisasContext *s, X86DecodedInsn *decode,
                                 const Operation *operation)
{
    X86DecodedOp *op = decode->op;
    uint64_t recipe = operation->cc_op + op[1].ot;
    TCGv b;

    if (op[0].unit == X86_OP_SKIP) {
        gen_comparison(s, decode, operation);
        return true;
    }
    b = gen_read_operand(s, decode, 2, recipe_uses_b(recipe)
                                       ? cpu_cc_src : s->trace.scratch[1]);
    if (op[0].has_ea) {
        TCGAddress address = gen_operand_address(s, decode);
        TCGv value = s->trace.scratch[0];

        tcg_gen_guest_load(value, address, op[0].ot);
        operation->wide(value, value, b);
        tcg_gen_guest_store(value, address, op[0].ot);
        tcg_gen_mov_tl(cpu_cc_dst, value);
        recipe = gen_keep_as_b(recipe, &op[2], &op[0], b);
    } else {
        recipe = gen_keep_as_b(recipe, &op[2], &op[0], b);
        gen_operate_on_reg(s, operation, &op[0], cpu_regs[op[0].n], b);
        RECIPE_SET(recipe, A_REG, op[0].n + 1);
    }
    set_recipe(s, recipe);
    return true;
}

#define DEFINE_ARITHMETIC(NAME, name, cc_op, combine) \
    static bool gen_short_##NAME(DisasContext *s, X86DecodedInsn *decode) \
    { \
        static const Operation operation = { \
            cc_op, combine, INDEX_op_##name##_i32, tcg_gen_##name##_i64, \
        }; \
        return gen_short_arithmetic(s, decode, &operation); \
    }

DEFINE_ARITHMETIC(ADD, add, CC_OP_ADDB, COMBINE_A)
DEFINE_ARITHMETIC(SUB, sub, CC_OP_SUBB, COMBINE_SUB)
DEFINE_ARITHMETIC(AND, and, CC_OP_LOGICB, COMBINE_AND)
DEFINE_ARITHMETIC(OR, or, CC_OP_LOGICB, COMBINE_A)
DEFINE_ARITHMETIC(any_XOR, xor, CC_OP_LOGICB, COMBINE_A)

static bool gen_short_XOR(DisasContext *s, X86DecodedInsn *decode)
{
    uint64_t recipe = CC_OP_EFLAGS;

    if (!has_same_inputs(decode)) {
        return gen_short_any_XOR(s, decode);
    }
    gen_op_mov_reg_v(s, decode->op[0].ot, decode->op[0].n, tcg_constant_tl(0));
    RECIPE_SET(recipe, B_IS_IMMEDIATE, 1);
    set_recipe(s, RECIPE_SET(recipe, IMMEDIATE, CC_Z | CC_P));
    return true;
}

static bool gen_short_IMUL3(DisasContext *s, X86DecodedInsn *decode)
{
    static const Operation multiply = {
        CC_OP_MULB, COMBINE_IMUL, INDEX_op_mul_i32, tcg_gen_mul_i64,
    };
    X86DecodedOp *op = decode->op;
    uint64_t recipe = multiply.cc_op + op[0].ot;
    TCGv a, b;

    if (op[0].ot < MO_32) {
        return false;
    }
    a = gen_read_operand(s, decode, 1, cpu_cc_dst);
    b = gen_read_operand(s, decode, 2, NULL);
    RECIPE_SET(recipe, COMBINE, multiply.combine);
    recipe = gen_keep_as_a(recipe, &op[1], &op[0], a);
    recipe = gen_keep_as_b(recipe, &op[2], &op[0], b);
    if (op[2].unit == X86_OP_IMM) {
        gen_operate_on_reg(s, &multiply, &op[0], a, b);
    } else {
        gen_operate_on_reg(s, &multiply, &op[0], b, a);
    }
    set_recipe(s, recipe);
    return true;
}

/* Takes registers of 32 or 64 bits, shifted by a constant. */
static bool gen_short_shift(DisasContext *s, X86DecodedInsn *decode,
                            const Operation *shift)
{
    X86DecodedOp *op = decode->op;
    uint64_t recipe = shift->cc_op + op[0].ot;
    int count = op[2].unit == X86_OP_SKIP ? 1
                                          : op[2].imm & ((8 << op[0].ot) - 1);
    TCGv reg;

    if (op[0].has_ea || op[0].ot < MO_32 || is_register(&op[2]) || !count) {
        return false;
    }
    /* B is the value before the last bit goes out. */
    reg = cpu_regs[op[0].n];
    if (op[0].ot == MO_32 && count > 1) {
        tcg_gen_narrow_op(shift->narrow, cpu_cc_src, reg,
                          tcg_constant_tl(count - 1));
    } else {
        shift->wide(cpu_cc_src, reg, tcg_constant_tl(count - 1));
    }
    gen_operate_on_reg(s, shift, &op[0], reg, tcg_constant_tl(count));
    set_recipe(s, RECIPE_SET(recipe, A_REG, op[0].n + 1));
    return true;
}

#define DEFINE_SHIFT(NAME, name, cc_op) \
    static bool gen_short_##NAME(DisasContext *s, X86DecodedInsn *decode) \
    { \
        static const Operation shift = { \
            cc_op, COMBINE_A, INDEX_op_##name##_i32, tcg_gen_##name##_i64, \
        }; \
        return gen_short_shift(s, decode, &shift); \
    }

DEFINE_SHIFT(SHL, shl, CC_OP_SHLB)
DEFINE_SHIFT(SHR, shr, CC_OP_SARB)
DEFINE_SHIFT(SAR, sar, CC_OP_SARB)

static bool gen_short_integer(DisasContext *s, X86DecodedInsn *decode)
{
    if (!technique_on(TECHNIQUE_INTEGER) || s->aflag != MO_64 ||
        (s->prefix & PREFIX_LOCK) || !is_plain(s, &decode->op[0]) ||
        !is_plain(s, &decode->op[1]) || !is_plain(s, &decode->op[2])) {
        return false;
    }
#define TRY(NAME) \
    do { \
        if (decode->e.gen == gen_##NAME) { \
            return gen_short_##NAME(s, decode); \
        } \
    } while (0)

    TRY(MOV);
    TRY(SUB);
    TRY(AND);
    TRY(ADD);
    TRY(LEA);
    TRY(PUSH);
    TRY(POP);
    TRY(XOR);
    TRY(OR);
    TRY(SHL);
    TRY(SHR);
    TRY(SAR);
    TRY(SETcc);
    TRY(CMOVcc);
    TRY(IMUL3);
#undef TRY
    return false;
}
