/*
 * SSE, AVX and FMA instructions that compute with floating point.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static TCGv_vec sse_apply_sum(SseInsn *insn, SseDesc desc,
                              TCGv_vec a, TCGv_vec b)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse3(desc, r, a, b, sse_flush_limit(insn));
    return r;
}

static TCGv_vec sse_sum(SseInsn *insn, int lane)
{
    return sse_apply_sum(insn, insn->desc, sse_operand(insn, 1, lane),
                         sse_operand(insn, 2, lane));
}

static TCGv_vec sse_horizontal_sum(SseInsn *insn, int lane)
{
    return sse_apply_sum(insn, insn->desc, sse_alternate(insn, lane, false),
                         sse_alternate(insn, lane, true));
}

static TCGv_vec sse_fused(SseInsn *insn, int lane)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse3(insn->desc, r, sse_operand(insn, 0, lane),
                 sse_operand(insn, 1, lane), sse_operand(insn, 2, lane));
    return r;
}

/* Unused elements become zero before they can raise a flag. */
static TCGv_vec sse_dot_product(SseInsn *insn, int lane)
{
    MemOp vece = insn->desc.vece;
    SseDesc add = sse_desc(SSE_FADD, vece, 0);
    int all = MAKE_64BIT_MASK(0, 16 >> vece), used = insn->imm >> 4 & all;
    TCGv_vec r = sse_apply(
        insn, insn->desc,
        sse_blend(insn, vece, used, sse_zero(), sse_operand(insn, 1, lane)),
        sse_blend(insn, vece, used, sse_zero(), sse_operand(insn, 2, lane)));

    if (vece == MO_32) {
        r = sse_apply_sum(insn, add, sse_shuffle(insn, MO_32, 0xa0, r, r),
                          sse_shuffle(insn, MO_32, 0xf5, r, r));
    }
    r = sse_apply_sum(insn, add, sse_shuffle(insn, MO_64, 0, r, r),
                      sse_shuffle(insn, MO_64, 3, r, r));
    return sse_blend(insn, vece, insn->imm & all, sse_zero(), r);
}

static TCGv_vec sse_compare(SseInsn *insn, int lane)
{
    insn->desc.imm = insn->imm & (insn->s->prefix & PREFIX_VEX ? 31 : 7);
    return sse_binary(insn, lane);
}

static TCGv_vec sse_compare_to_flags(SseInsn *insn, int lane)
{
    tcg_gen_sse_to_gpr(insn->desc, insn->s->T0, sse_operand(insn, 1, 0),
                       sse_operand(insn, 2, 0));
    sse_set_flags(insn, insn->s->T0);
    return NULL;
}

static TCGv_vec sse_widen(SseInsn *insn, int lane)
{
    TCGv_vec value = sse_narrow_source(insn, lane, 2);

    return sse_apply(insn, insn->desc, value, value);
}

static TCGv_vec sse_narrow(SseInsn *insn, int lane)
{
    TCGv_vec low = sse_unary(insn, 0);

    if (!insn->s->vex_l) {
        return low;
    }
    return sse_shuffle(insn, MO_64, 0, low, sse_unary(insn, 1));
}

static TCGv_vec sse_from_integer(SseInsn *insn, int lane)
{
    insn->desc.imm |= insn->decode->op[2].ot == MO_64 ? SSE_WIDE : 0;
    return sse_from_gpr(insn, insn->desc, sse_operand(insn, 1, 0), insn->s->T1);
}

static TCGv_vec sse_to_integer(SseInsn *insn, int lane)
{
    TCGv_vec value = sse_source(insn, 0);

    insn->desc.imm |= insn->decode->op[0].ot == MO_64 ? SSE_WIDE : 0;
    tcg_gen_sse_to_gpr(insn->desc, insn->s->T0, value, value);
    return NULL;
}
