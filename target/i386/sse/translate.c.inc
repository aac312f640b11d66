/*
 * Translates SSE and AVX instructions to the operations of tcg/sse/ops.h.
 * Part of QEMU's translate.c, between its emitters and its decoder.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/i386/fpu/traps.h"
#include "tcg/sse/ops.h"
#include "tcg/techniques.h"

#define HELPER_H "target/i386/fpu/trap-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

#include "operands.c.inc"
#include "moves.c.inc"
#include "masked.c.inc"
#include "integer.c.inc"
#include "sha.c.inc"
#include "float.c.inc"
#include "rules.c.inc"

static const SseRule *sse_find_rule(X86DecodedInsn *decode)
{
    unsigned units = BIT(decode->op[0].unit) | BIT(decode->op[1].unit) |
                     BIT(decode->op[2].unit);

    if ((units & BIT(X86_OP_SSE)) && !(units & BIT(X86_OP_MMX))) {
        for (int i = 0; i < ARRAY_SIZE(sse_rules); i++) {
            if (sse_rules[i].gen == decode->e.gen) {
                return &sse_rules[i];
            }
        }
    }
    return NULL;
}

/* The rule's operation, with what the prefixes decide. */
static SseDesc sse_complete_desc(DisasContext *s, const SseRule *rule)
{
    SseDesc desc = rule->desc;

    desc.scalar = rule->shape >= SSE_SCALAR;
    switch (rule->shape) {
    case SSE_BY_PREFIX:
        if (s->prefix & (PREFIX_REPZ | PREFIX_REPNZ)) {
            desc.scalar = true;
            desc.vece = s->prefix & PREFIX_REPZ ? MO_32 : MO_64;
            break;
        }
        /* fall through */
    case SSE_BY_66:
    case SSE_SCALAR_BY_66:
        desc.vece = s->prefix & PREFIX_DATA ? MO_64 : MO_32;
        break;
    case SSE_BY_W:
    case SSE_SCALAR_BY_W:
        desc.vece = s->vex_w ? MO_64 : MO_32;
        break;
    default:
        break;
    }
    return desc;
}

/* QEMU's tables give these a whole vector, which may reach an unmapped page. */
static void sse_trim_memory_operand(SseInsn *insn)
{
    X86DecodedOp *op = &insn->decode->op[2];

    if (!op->has_ea) {
        return;
    } else if (insn->rule->shape == SSE_SCALAR_BY_W) {
        op->ot = insn->desc.vece;
    } else if (insn->rule->lane == sse_shift_by_register) {
        op->ot = MO_128;
    } else if (insn->rule->lane == sse_widen) {
        op->ot = insn->s->vex_l ? MO_128 : MO_64;
    }
}

/* Returns false to leave the instruction to QEMU. */
static bool sse_prepare(DisasContext *s, X86DecodedInsn *decode, SseInsn *insn)
{
    const SseRule *rule = sse_find_rule(decode);

    if (!rule) {
        return false;
    }
    *insn = (SseInsn) {
        .s = s,
        .decode = decode,
        .rule = rule,
        .desc = sse_complete_desc(s, rule),
        .imm = decode->immediate,
    };
    sse_trim_memory_operand(insn);

    /* A plugin must see each memory access. */
    return technique_on(sse_is_float(insn->desc) ? TECHNIQUE_FLOAT
                                                 : TECHNIQUE_VECTOR) &&
           tcg_can_emit_sse(insn->desc.op) && !s->base.plugin_enabled &&
           CODE64(s) && (!sse_is_masked(rule) || sse_can_mask(s, rule));
}

static void sse_compute_lanes(SseInsn *insn)
{
    bool is_wide = insn->s->vex_l && !insn->desc.scalar &&
                   insn->rule->shape != SSE_ONCE;

    for (int lane = 0; lane <= is_wide; lane++) {
        insn->result[lane] = insn->rule->lane(insn, lane);
    }
}

/* Returns false to leave the instruction to QEMU. A0 has its address. */
static bool gen_sse_inline(DisasContext *s, X86DecodedInsn *decode)
{
    SseInsn insn;
    bool may_trap;

    if (!sse_prepare(s, decode, &insn)) {
        return false;
    }
    may_trap = sse_is_float(insn.desc) && (s->flags & HF_SSE_TRAPS_MASK);
    if (may_trap) {
        gen_helper_sse_watch(tcg_env);
    }
    if (!sse_is_masked(insn.rule)) {
        sse_read_operands(&insn);
    }
    sse_compute_lanes(&insn);
    if (may_trap) {
        gen_helper_sse_check(tcg_env);
    }
    sse_write_result(&insn);
    return true;
}
