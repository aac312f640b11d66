/*
 * The operands of an SSE or AVX instruction, as 128-bit lanes.
 *
 * Every result is stored in env at once, so faults and helpers see it. Each
 * lane always passes through the same temporary, which lets TCG's optimizer
 * drop the next load and keep the lane in a host register.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

typedef struct SseInsn SseInsn;

/* Returns one lane of the result, or NULL if the result is no vector. */
typedef TCGv_vec SseLaneFunc(SseInsn *insn, int lane);
typedef void SseVecFunc(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);

typedef enum SseShape {
    SSE_LANES,          /* each lane of the result, with the rule's size */
    SSE_ONCE,           /* one lane, whatever VEX.L says */
    SSE_BY_66,          /* doubles with the prefix 66, else floats */
    SSE_BY_PREFIX,      /* the same, or a scalar with F3 or F2 */
    SSE_BY_W,           /* 64-bit elements with VEX.W, else 32-bit */
    SSE_SCALAR,
    SSE_SCALAR_BY_66,
    SSE_SCALAR_BY_W,
} SseShape;

/* How to translate the instructions that QEMU's decoder gives to @gen. */
typedef struct SseRule {
    X86GenFunc gen;
    SseLaneFunc *lane;
    SseShape shape;
    SseDesc desc;
    SseVecFunc *generic;
} SseRule;

struct SseInsn {
    DisasContext *s;
    X86DecodedInsn *decode;
    const SseRule *rule;
    SseDesc desc;
    uint8_t imm;
    int scratch_used;
    TCGv_vec memory[2];
    TCGv_vec result[2];
};

static TCGv_vec sse_temp(TCGv_vec *slot)
{
    if (!*slot) {
        *slot = tcg_temp_new_vec(TCG_TYPE_V128);
    }
    return *slot;
}

static TCGv_vec sse_scratch(SseInsn *insn)
{
    SseTemps *temps = &insn->s->sse;

    assert(insn->scratch_used < ARRAY_SIZE(temps->scratch));
    return sse_temp(&temps->scratch[insn->scratch_used++]);
}

static TCGv_vec sse_constant(MemOp vece, int64_t value)
{
    return tcg_constant_vec(TCG_TYPE_V128, vece, value);
}

static TCGv_vec sse_zero(void)
{
    return sse_constant(MO_64, 0);
}

static TCGv_vec sse_apply(SseInsn *insn, SseDesc desc, TCGv_vec a, TCGv_vec b)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse(desc, r, a, b);
    return r;
}

static TCGv_vec sse_apply_generic(SseInsn *insn, SseVecFunc *gen, MemOp vece,
                                  TCGv_vec a, TCGv_vec b)
{
    TCGv_vec r = sse_scratch(insn);

    gen(vece, r, a, b);
    return r;
}

static TCGv_vec sse_from_gpr(SseInsn *insn, SseDesc desc, TCGv_vec a, TCGv b)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse_from_gpr(desc, r, a, b);
    return r;
}

static TCGv_vec sse_vector_of(SseInsn *insn, MemOp size, TCGv value)
{
    return sse_from_gpr(insn, sse_desc(SSE_FROM_GPR, MAX(size, MO_32), 0),
                        sse_zero(), value);
}

static TCGv sse_element(TCGv_vec value, MemOp vece, int index)
{
    TCGv r = tcg_temp_new();

    tcg_gen_sse_to_gpr(sse_desc(SSE_EXTRACT, vece, index), r, value, value);
    return r;
}

static TCGv_vec sse_register(SseInsn *insn, int n, int lane)
{
    TCGv_vec value = sse_temp(&insn->s->sse.lanes[n][lane]);

    tcg_gen_ld_vec(value, tcg_env, ZMM_OFFSET(n) + lane * sizeof(XMMReg));
    return value;
}

static void sse_set_register(SseInsn *insn, int n, int lane, TCGv_vec value)
{
    if (tcgv_vec_temp(value)->kind != TEMP_CONST) {
        TCGv_vec home = sse_temp(&insn->s->sse.lanes[n][lane]);

        tcg_gen_mov_vec(home, value);
        value = home;
    }
    tcg_gen_st_vec(value, tcg_env, ZMM_OFFSET(n) + lane * sizeof(XMMReg));
}

static TCGv_vec sse_operand(SseInsn *insn, int opn, int lane)
{
    X86DecodedOp *op = &insn->decode->op[opn];

    return op->has_ea ? insn->memory[lane] : sse_register(insn, op->n, lane);
}

/* The decoder gives no unit to an operand that can only be memory. */
static bool sse_is_vector(const X86DecodedOp *op)
{
    return op->unit == X86_OP_SSE || (op->unit == X86_OP_SKIP && op->has_ea);
}

/* The last vector operand, which may be in memory. */
static TCGv_vec sse_source(SseInsn *insn, int lane)
{
    return sse_operand(insn, sse_is_vector(&insn->decode->op[2]) ? 2 : 1,
                       lane);
}

static TCGv_vec sse_flush_limit(SseInsn *insn)
{
    int n = insn->desc.vece - MO_32;
    TCGv_vec limit = sse_temp(&insn->s->sse.flush_limit[n]);

    tcg_gen_ld_vec(limit, tcg_env,
                   offsetof(CPUX86State, host_fpu.flush_limit[n]));
    return limit;
}

/* AVX promises that an aligned move of 16 bytes is atomic. */
static bool sse_needs_atomic_pair(SseInsn *insn, MemOp size)
{
    DisasContext *s = insn->s;

    return size == MO_128 && insn->decode->e.vex_class == 1 &&
           (s->cpuid_ext_features & CPUID_EXT_AVX) &&
           (tb_cflags(s->base.tb) & CF_PARALLEL) && !tcg_sse_access_is_atomic();
}

static MemOp sse_first_memop(SseInsn *insn, MemOp size)
{
    DisasContext *s = insn->s;
    const AddressParts *parts = &insn->decode->mem;
    bool is_fixed = parts->base < 0 && parts->index < 0 && s->override < 0;
    bool is_aligned = is_fixed && parts->disp % memop_size(size) == 0;

    /* The host's aligned form is also the one that is atomic. */
    if (!sse_needs_alignment(s, insn->decode, size) ||
        (is_aligned && !(tb_cflags(s->base.tb) & CF_PARALLEL))) {
        return MIN(size, MO_128);
    }
    return MO_128 | (size == MO_256 ? MO_ALIGN_32 : MO_ALIGN_16);
}

static TCGAddress sse_address(SseInsn *insn, int lane)
{
    DisasContext *s = insn->s;
    TCGAddress address = { };

    if (s->aflag == MO_64) {
        address = gen_operand_address(s, insn->decode);
    }
    if (s->aflag != MO_64 || address.displacement > INT32_MAX - 16) {
        address = (TCGAddress) { s->A0 };
    }
    address.displacement += lane * sizeof(XMMReg);
    return address;
}

static TCGv_vec sse_load_atomically(SseInsn *insn, MemOp memop)
{
    TCGv_i128 pair = tcg_temp_new_i128();
    TCGv low = tcg_temp_new(), high = tcg_temp_new();

    tcg_gen_qemu_ld_i128(pair, insn->s->A0, insn->s->mem_index, memop);
    tcg_gen_extr_i128_i64(low, high, pair);
    return sse_from_gpr(insn, sse_desc(SSE_INSERT, MO_64, 1),
                        sse_vector_of(insn, MO_64, low), high);
}

static void sse_load(SseInsn *insn, MemOp size)
{
    DisasContext *s = insn->s;
    MemOp memop = sse_first_memop(insn, size);

    if (size < MO_32) {
        gen_op_ld_v(s, size, s->T1, s->A0);
        insn->memory[0] = sse_vector_of(insn, size, s->T1);
    } else if (sse_needs_atomic_pair(insn, size)) {
        insn->memory[0] = sse_load_atomically(insn, memop);
    } else {
        insn->memory[0] = sse_scratch(insn);
        tcg_gen_sse_ld(insn->memory[0], sse_address(insn, 0), memop);
    }
    if (size == MO_256) {
        insn->memory[1] = sse_scratch(insn);
        tcg_gen_sse_ld(insn->memory[1], sse_address(insn, 1), MO_128);
    }
}

static void sse_store(SseInsn *insn, MemOp size, const TCGv_vec lanes[2])
{
    DisasContext *s = insn->s;
    MemOp memop = sse_first_memop(insn, size);

    if (sse_needs_atomic_pair(insn, size)) {
        TCGv_i128 pair = tcg_temp_new_i128();

        tcg_gen_concat_i64_i128(pair, sse_element(lanes[0], MO_64, 0),
                                sse_element(lanes[0], MO_64, 1));
        tcg_gen_qemu_st_i128(pair, s->A0, s->mem_index, memop);
    } else {
        tcg_gen_sse_st(lanes[0], sse_address(insn, 0), memop);
    }
    if (size == MO_256) {
        tcg_gen_sse_st(lanes[1], sse_address(insn, 1), MO_128);
    }
}

/* Reads everything that can fault, before any operation can raise a flag. */
static void sse_read_operands(SseInsn *insn)
{
    DisasContext *s = insn->s;

    for (int opn = 1; opn <= 2; opn++) {
        X86DecodedOp *op = &insn->decode->op[opn];

        if (op->unit == X86_OP_INT) {
            gen_load(s, insn->decode, opn, s->T1);
        } else if (op->has_ea) {
            sse_load(insn, op->ot);
        }
    }
}

static void sse_write_result(SseInsn *insn)
{
    DisasContext *s = insn->s;
    TCGv_vec *lanes = insn->result;
    X86DecodedOp *op = &insn->decode->op[0];

    if (!lanes[0]) {
        gen_writeback(s, insn->decode, 0, s->T0);
    } else if (op->has_ea) {
        sse_store(insn, op->ot, lanes);
    } else {
        /* The upper lane may be what the lower one is about to replace. */
        if (lanes[1] && lanes[1] == s->sse.lanes[op->n][0]) {
            TCGv_vec copy = sse_scratch(insn);

            tcg_gen_mov_vec(copy, lanes[1]);
            lanes[1] = copy;
        }
        sse_set_register(insn, op->n, 0, lanes[0]);
        if (s->prefix & PREFIX_VEX) {
            sse_set_register(insn, op->n, 1, lanes[1] ?: sse_zero());
        }
    }
}
