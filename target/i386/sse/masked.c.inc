/*
 * Masked loads and stores, and gathers.
 *
 * An element that the mask leaves out must not fault. Rather than branch
 * around its access, these send it to an address that is known to be safe.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "user/guest-base.h"

static TCGv sse_signs(SseInsn *insn, TCGv_vec mask)
{
    TCGv signs = tcg_temp_new();

    tcg_gen_sse_to_gpr(sse_desc(SSE_SIGN_MASK, insn->desc.vece, 0),
                       signs, mask, mask);
    return signs;
}

/* Leaves in T0 the address for element @i, or @safe if its sign is clear. */
static void sse_divert(SseInsn *insn, TCGv signs, int i, TCGv safe)
{
    TCGv address = insn->s->T0;

    tcg_gen_movcond_tl(TCG_COND_TSTNE, address, signs, tcg_constant_tl(1 << i),
                       address, safe);
}

/* These put in T0 the address of the instruction's element @n. */
typedef void SseAddressFunc(SseInsn *insn, int n);

static void sse_consecutive_address(SseInsn *insn, int n)
{
    tcg_gen_addi_tl(insn->s->T0, insn->s->A0, n << insn->desc.vece);
}

/* The rule's immediate is the size of an index. */
static void sse_indexed_address(SseInsn *insn, int n)
{
    const AddressParts *parts = &insn->decode->mem;
    MemOp size = insn->desc.imm;
    int per_lane = 16 >> size;
    TCGv address = insn->s->T0;
    TCGv_vec indexes = sse_register(insn, parts->index, n / per_lane);

    tcg_gen_sse_to_gpr(sse_desc(SSE_EXTRACT, size, n % per_lane),
                       address, indexes, indexes);
    tcg_gen_ext_tl(address, address, size | MO_SIGN);
    tcg_gen_shli_tl(address, address, parts->scale);
    tcg_gen_add_tl(address, address, insn->s->A0);
}

/* Loads @count elements over @old. This instruction's page is safe to read. */
static TCGv_vec sse_load_elements(SseInsn *insn, int lane, int count,
                                  SseAddressFunc *locate, TCGv_vec old)
{
    DisasContext *s = insn->s;
    MemOp vece = insn->desc.vece;
    TCGv_vec mask = sse_operand(insn, 1, lane), r = sse_scratch(insn);
    TCGv signs = sse_signs(insn, mask);

    tcg_gen_mov_vec(r, mask);
    for (int i = 0; i < count; i++) {
        locate(insn, lane * (16 >> vece) + i);
        sse_divert(insn, signs, i,
                   tcg_constant_tl(ROUND_DOWN(s->base.pc_next, 8)));
        gen_op_ld_v(s, vece, s->T1, s->T0);
        tcg_gen_sse_from_gpr(sse_desc(SSE_INSERT, vece, i), r, r, s->T1);
    }
    return sse_select(insn, vece, mask, old, r);
}

static TCGv_vec sse_masked_load(SseInsn *insn, int lane)
{
    return sse_load_elements(insn, lane, 16 >> insn->desc.vece,
                             sse_consecutive_address, sse_zero());
}

/* A fault leaves the registers as they were, so the gather starts again. */
static TCGv_vec sse_gather(SseInsn *insn, int lane)
{
    int per_lane = 16 >> insn->desc.vece;
    int total = 16 << insn->s->vex_l >> MAX(insn->desc.vece, insn->desc.imm);
    int count = MIN(total - lane * per_lane, per_lane);
    TCGv_vec r = sse_zero();

    if (count) {
        r = sse_load_elements(insn, lane, count, sse_indexed_address,
                              sse_operand(insn, 0, lane));
    }
    if (count && count < per_lane) {
        r = sse_blend(insn, MO_64, 1, sse_zero(), r);
    }
    for (int i = 0; lane == insn->s->vex_l && i < 2; i++) {
        sse_set_register(insn, insn->decode->op[1].n, i, sse_zero());
    }
    return r;
}

/* Without a guest base, a guest store can reach the scratch register in env. */
static TCGv_vec sse_masked_store(SseInsn *insn, int lane)
{
    DisasContext *s = insn->s;
    MemOp vece = insn->desc.vece;
    TCGv signs = sse_signs(insn, sse_operand(insn, 2, lane));
    TCGv safe = tcg_temp_new();
    TCGv_vec value = sse_operand(insn, 1, lane);

    tcg_gen_addi_tl(safe, temp_tcgv_i64(tcgv_ptr_temp(tcg_env)),
                    offsetof(CPUX86State, xmm_t0));
    for (int i = 0; i < 16 >> vece; i++) {
        sse_consecutive_address(insn, lane * (16 >> vece) + i);
        sse_divert(insn, signs, i, safe);
        tcg_gen_sse_to_gpr(sse_desc(SSE_EXTRACT, vece, i), s->T1, value, value);
        gen_op_st_v(s, vece, s->T1, s->T0);
    }
    return NULL;
}

static bool sse_is_masked(const SseRule *rule)
{
    return rule->lane == sse_masked_load || rule->lane == sse_gather ||
           rule->lane == sse_masked_store;
}

static bool sse_can_mask(DisasContext *s, const SseRule *rule)
{
    return s->aflag == MO_64 && !(rule->lane == sse_masked_store && guest_base);
}
