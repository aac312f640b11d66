/*
 * SSE and AVX instructions that compute with integers and bits.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static void sse_gen_equal(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    tcg_gen_cmp_vec(TCG_COND_EQ, vece, r, a, b);
}

static void sse_gen_greater(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    tcg_gen_cmp_vec(TCG_COND_GT, vece, r, a, b);
}

static void sse_gen_not_and(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    tcg_gen_andc_vec(vece, r, b, a);
}

/* An operation that TCG has of its own. */
static TCGv_vec sse_generic(SseInsn *insn, int lane)
{
    return sse_apply_generic(insn, insn->rule->generic, insn->desc.vece,
                             sse_operand(insn, 1, lane),
                             sse_operand(insn, 2, lane));
}

static TCGv_vec sse_absolute(SseInsn *insn, int lane)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_abs_vec(insn->desc.vece, r, sse_source(insn, lane));
    return r;
}

/* The even or the odd elements of both sources, for a horizontal operation. */
static TCGv_vec sse_alternate(SseInsn *insn, int lane, bool odd)
{
    static const uint8_t orders[2][2] = { { 0x88, 0xdd }, { 0, 3 } };
    MemOp vece = insn->desc.vece;

    return sse_shuffle(insn, vece, orders[vece == MO_64][odd],
                       sse_operand(insn, 1, lane), sse_operand(insn, 2, lane));
}

static TCGv_vec sse_horizontal(SseInsn *insn, int lane)
{
    return sse_apply_generic(insn, insn->rule->generic, insn->desc.vece,
                             sse_alternate(insn, lane, false),
                             sse_alternate(insn, lane, true));
}

static TCGv_vec sse_shift_by_register(SseInsn *insn, int lane)
{
    return sse_apply(insn, insn->desc, sse_operand(insn, 1, lane),
                     sse_operand(insn, 2, 0));
}

static TCGv_vec sse_shift_by_immediate(SseInsn *insn, int lane)
{
    MemOp vece = insn->desc.vece;
    int most = (8 << vece) - 1;
    TCGv_vec r = sse_scratch(insn), value = sse_source(insn, lane);

    if (insn->desc.op == SSE_SAR) {
        tcg_gen_sari_vec(vece, r, value, MIN(insn->imm, most));
    } else if (insn->imm > most) {
        return sse_zero();
    } else if (insn->desc.op == SSE_SHR) {
        tcg_gen_shri_vec(vece, r, value, insn->imm);
    } else {
        tcg_gen_shli_vec(vece, r, value, insn->imm);
    }
    return r;
}

static TCGv_vec sse_sign_mask(SseInsn *insn, int lane)
{
    TCGv mask = insn->s->T0, part = lane ? insn->s->T1 : mask;
    TCGv_vec value = sse_source(insn, lane);

    tcg_gen_sse_to_gpr(insn->desc, part, value, value);
    if (lane) {
        tcg_gen_shli_tl(part, part, 16 >> insn->desc.vece);
        tcg_gen_or_tl(mask, mask, part);
    }
    return NULL;
}

static void sse_set_flags(SseInsn *insn, TCGv flags)
{
    insn->decode->cc_src = flags;
    insn->decode->cc_op = CC_OP_EFLAGS;
}

/* The union over the lanes of @gen applied to the sources. */
static TCGv_vec sse_combine_lanes(SseInsn *insn, SseVecFunc *gen)
{
    TCGv_vec bits = sse_zero();

    for (int lane = 0; lane <= insn->s->vex_l; lane++) {
        TCGv_vec part = sse_apply_generic(insn, gen, MO_64,
                                          sse_operand(insn, 1, lane),
                                          sse_operand(insn, 2, lane));

        bits = sse_apply_generic(insn, tcg_gen_or_vec, MO_64, part, bits);
    }
    return bits;
}

/* ptest, or with larger elements vtestps and vtestpd, which test only signs. */
static TCGv_vec sse_test(SseInsn *insn, int lane)
{
    static const uint64_t tested[] = {
        [MO_8] = -1, [MO_32] = 0x8000800080008000, [MO_64] = 0x8000000080000000
    };
    TCGv_vec mask = sse_constant(MO_64, tested[insn->desc.vece]);
    /* Saturation keeps each sign, and keeps what is not zero from being so. */
    TCGv_vec both = sse_apply(insn, sse_desc(SSE_PACK_SIGNED, MO_32, 0),
                              sse_combine_lanes(insn, tcg_gen_and_vec),
                              sse_combine_lanes(insn, sse_gen_not_and));
    TCGv zero, carry;

    tcg_gen_and_vec(MO_64, both, both, mask);
    zero = sse_element(both, MO_64, 0);
    carry = sse_element(both, MO_64, 1);
    tcg_gen_setcondi_tl(TCG_COND_EQ, zero, zero, 0);
    tcg_gen_setcondi_tl(TCG_COND_EQ, carry, carry, 0);
    tcg_gen_shli_tl(zero, zero, ctz32(CC_Z));
    tcg_gen_or_tl(zero, zero, carry);
    sse_set_flags(insn, zero);
    return NULL;
}
