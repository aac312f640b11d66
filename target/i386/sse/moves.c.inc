/*
 * SSE and AVX instructions that move or rearrange elements.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static TCGv_vec sse_blend(SseInsn *insn, MemOp vece, int mask,
                          TCGv_vec a, TCGv_vec b)
{
    return sse_apply(insn, sse_desc(SSE_BLEND, vece, mask), a, b);
}

static TCGv_vec sse_shuffle(SseInsn *insn, MemOp vece, int order,
                            TCGv_vec a, TCGv_vec b)
{
    return sse_apply(insn, sse_desc(SSE_SHUFFLE, vece, order), a, b);
}

static TCGv_vec sse_select(SseInsn *insn, MemOp vece, TCGv_vec mask,
                           TCGv_vec a, TCGv_vec b)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_sse3(sse_desc(SSE_SELECT, vece, 0), r, a, b, mask);
    return r;
}

/* The 32 bytes of @high and @low, shifted right by @count bytes. */
static TCGv_vec sse_align(SseInsn *insn, TCGv_vec high, TCGv_vec low, int count)
{
    if (count > 16) {
        return sse_align(insn, sse_zero(), high, MIN(count - 16, 16));
    }
    return sse_apply(insn, sse_desc(SSE_ALIGN, MO_8, count), high, low);
}

/* The rule's operation and immediate, on both sources. */
static TCGv_vec sse_binary(SseInsn *insn, int lane)
{
    return sse_apply(insn, insn->desc, sse_operand(insn, 1, lane),
                     sse_operand(insn, 2, lane));
}

/* The same on the last source. A scalar also merges with the first. */
static TCGv_vec sse_unary(SseInsn *insn, int lane)
{
    TCGv_vec b = sse_source(insn, lane);

    return sse_apply(insn, insn->desc,
                     insn->desc.scalar ? sse_operand(insn, 1, lane) : b, b);
}

/* The instruction's immediate, or this lane's part if each has its own. */
static void sse_take_immediate(SseInsn *insn, int lane)
{
    SseDesc *desc = &insn->desc;
    int bits = 16 >> desc->vece;
    bool split = (desc->op == SSE_BLEND && desc->vece >= MO_32) ||
                 (desc->op == SSE_SHUFFLE && desc->vece == MO_64);

    desc->imm = split ? extract32(insn->imm, lane * bits, bits) : insn->imm;
}

static TCGv_vec sse_binary_imm(SseInsn *insn, int lane)
{
    sse_take_immediate(insn, lane);
    return sse_binary(insn, lane);
}

static TCGv_vec sse_unary_imm(SseInsn *insn, int lane)
{
    sse_take_immediate(insn, lane);
    return sse_unary(insn, lane);
}

static TCGv_vec sse_move_quadword(SseInsn *insn, int lane)
{
    X86DecodedOp *ops = insn->decode->op;
    TCGv_vec value = sse_source(insn, 0);

    if (ops[0].has_ea || ops[2].has_ea) {
        ops[0].ot = MO_64;
        return value;
    }
    return sse_blend(insn, MO_64, 1, sse_zero(), value);
}

static TCGv_vec sse_move_from_gpr(SseInsn *insn, int lane)
{
    return sse_vector_of(insn, insn->decode->op[2].ot, insn->s->T1);
}

static TCGv_vec sse_move_to_gpr(SseInsn *insn, int lane)
{
    tcg_gen_mov_tl(insn->s->T0, sse_element(sse_source(insn, 0),
                                            insn->decode->op[0].ot, 0));
    return NULL;
}

/* pextr and pinsr have no fixed size if REX.W chooses it. */
static MemOp sse_element_size(SseInsn *insn, int opn)
{
    return insn->desc.vece == MO_64 ? insn->decode->op[opn].ot
                                    : insn->desc.vece;
}

static TCGv_vec sse_extract(SseInsn *insn, int lane)
{
    MemOp vece = sse_element_size(insn, 0);

    tcg_gen_mov_tl(insn->s->T0, sse_element(sse_source(insn, 0), vece,
                                            insn->imm % (16 >> vece)));
    return NULL;
}

static TCGv_vec sse_insert(SseInsn *insn, int lane)
{
    MemOp vece = sse_element_size(insn, 2);

    return sse_from_gpr(insn,
                        sse_desc(SSE_INSERT, vece, insn->imm % (16 >> vece)),
                        sse_operand(insn, 1, 0), insn->s->T1);
}

static TCGv_vec sse_insert_float(SseInsn *insn, int lane)
{
    int zeroed = insn->imm & 0x0f;
    TCGv_vec r;

    insn->desc.imm = insn->imm & (insn->memory[0] ? 0x30 : 0xf0);
    r = sse_binary(insn, 0);
    return zeroed ? sse_blend(insn, MO_32, zeroed, r, sse_zero()) : r;
}

static TCGv_vec sse_move_high_to_low(SseInsn *insn, int lane)
{
    return sse_shuffle(insn, MO_64, 3, sse_operand(insn, 2, 0),
                       sse_operand(insn, 1, 0));
}

static TCGv_vec sse_broadcast(SseInsn *insn, int lane)
{
    return lane ? insn->result[0] : sse_unary(insn, 0);
}

static TCGv_vec sse_broadcast_lane(SseInsn *insn, int lane)
{
    return sse_source(insn, 0);
}

static TCGv_vec sse_extract_lane(SseInsn *insn, int lane)
{
    return sse_source(insn, insn->imm & 1);
}

static TCGv_vec sse_insert_lane(SseInsn *insn, int lane)
{
    return lane == (insn->imm & 1) ? sse_operand(insn, 2, 0)
                                   : sse_operand(insn, 1, lane);
}

static TCGv_vec sse_permute_lanes(SseInsn *insn, int lane)
{
    int choice = insn->imm >> lane * 4;

    return choice & 8 ? sse_zero()
                      : sse_operand(insn, choice & 2 ? 2 : 1, choice & 1);
}

static TCGv_vec sse_permute_quadwords(SseInsn *insn, int lane)
{
    int low = extract32(insn->imm, lane * 4, 2);
    int high = extract32(insn->imm, lane * 4 + 2, 2);

    return sse_shuffle(insn, MO_64, low % 2 + high % 2 * 2,
                       sse_source(insn, low / 2), sse_source(insn, high / 2));
}

/* The byte indexes that pshufb needs to do the work of vpermilps. */
static TCGv_vec sse_byte_indexes(SseInsn *insn, TCGv_vec indexes)
{
    TCGv_vec r = sse_scratch(insn);

    tcg_gen_and_vec(MO_32, r, indexes, sse_constant(MO_32, 3));
    tcg_gen_mul_vec(MO_32, r, r, sse_constant(MO_32, 0x04040404));
    tcg_gen_add_vec(MO_32, r, r, sse_constant(MO_32, 0x03020100));
    return r;
}

static TCGv_vec sse_permute_in_lane(SseInsn *insn, int lane)
{
    return sse_apply(insn, insn->desc, sse_operand(insn, 1, lane),
                     sse_byte_indexes(insn, sse_operand(insn, 2, lane)));
}

static TCGv_vec sse_permute_across_lanes(SseInsn *insn, int lane)
{
    TCGv_vec indexes = sse_operand(insn, 1, lane);
    TCGv_vec bytes = sse_byte_indexes(insn, indexes);
    TCGv_vec low = sse_apply(insn, insn->desc, sse_source(insn, 0), bytes);
    TCGv_vec high = sse_apply(insn, insn->desc, sse_source(insn, 1), bytes);
    TCGv_vec is_high = sse_scratch(insn);

    tcg_gen_shli_vec(MO_32, is_high, indexes, 29);
    return sse_select(insn, MO_32, is_high, low, high);
}

static TCGv_vec sse_blend_variable(SseInsn *insn, int lane)
{
    int mask = insn->s->prefix & PREFIX_VEX ? insn->imm >> 4 : 0;

    return sse_select(insn, insn->desc.vece, sse_register(insn, mask, lane),
                      sse_operand(insn, 1, lane), sse_operand(insn, 2, lane));
}

static TCGv_vec sse_align_sources(SseInsn *insn, int lane)
{
    return sse_align(insn, sse_operand(insn, 1, lane),
                     sse_operand(insn, 2, lane), insn->imm);
}

static TCGv_vec sse_shift_bytes_right(SseInsn *insn, int lane)
{
    return sse_align(insn, sse_zero(), sse_source(insn, lane),
                     MIN(insn->imm, 16));
}

static TCGv_vec sse_shift_bytes_left(SseInsn *insn, int lane)
{
    return sse_align(insn, sse_source(insn, lane), sse_zero(),
                     16 - MIN(insn->imm, 16));
}

/* The part of the source that grows by @factor to fill @lane. */
static TCGv_vec sse_narrow_source(SseInsn *insn, int lane, int factor)
{
    TCGv_vec value = sse_source(insn, 0);

    return lane ? sse_align(insn, value, value, 16 / factor) : value;
}

/* The rule's immediate is the size of the result's elements. */
static TCGv_vec sse_extend(SseInsn *insn, int lane)
{
    MemOp from = insn->desc.vece, to = insn->desc.imm;
    TCGv_vec value = sse_narrow_source(insn, lane, 1 << (to - from));

    for (; from < to; from++) {
        value = sse_apply(insn, sse_desc(insn->desc.op, from, 0), value, value);
    }
    return value;
}
