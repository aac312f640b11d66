/*
 * Runs QEMU's decoder for a region. Part of target/i386/tcg/translate.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "target/regions/region.h"

/* QEMU's emitter for NOP is that for MOV. */
static bool is_nop(const X86DecodedInsn *decode)
{
    return decode->e.gen == gen_NOP &&
           (decode->e.op1 == X86_TYPE_None || decode->e.op1 == X86_TYPE_2op);
}

/* Each has describe_for_host(), which may refuse the instruction. */
#ifdef HOST_AARCH64
#include "target/i386/regions/aarch64/describe/describe.c.inc"
#else
#include "target/i386/regions/x86_64/describe/describe.c.inc"
#endif

void *region_decoder_new(const Region *region)
{
    DisasContext *s = memset(tcg_malloc(sizeof(*s)), 0, sizeof(*s));

    s->base.tb = region->tb;
    s->base.pc_next = region->tb->pc;
    i386_tr_init_disas_context(&s->base, region->cpu);
    s->trace.region = region;
    return s;
}

static Flow flow_of(X86GenFunc gen)
{
    return gen == gen_Jcc ? FLOW_BRANCH :
           gen == gen_CALL ? FLOW_CALL :
           gen == gen_JMP ? FLOW_JUMP :
           gen == gen_RET ? FLOW_RETURN :
           gen == gen_CALL_m ? FLOW_INDIRECT_CALL :
           gen == gen_JMP_m ? FLOW_INDIRECT_JUMP : FLOW_NEXT;
}

/* The decoder calls this for a valid instruction, in place of its emitter. */
static void region_describe(DisasContext *s, X86DecodedInsn *decode)
{
    Insn *insn = s->trace.insn;

    insn->flow = flow_of(decode->e.gen);
    insn->target = s->pc + decode->immediate;
    insn->length = s->pc - insn->pc;
    insn->is_padding = is_nop(decode) && insn->length > 1;
    if ((insn->flow != FLOW_NEXT && s->dflag == MO_16) ||
        !describe_for_host(s, decode, insn)) {
        insn->length = 0;
    }
}

bool region_decode(void *decoder, Insn *insn)
{
    DisasContext *s = decoder;
    const Region *region = s->trace.region;
    vaddr next_page = (insn->pc & TARGET_PAGE_MASK) + TARGET_PAGE_SIZE;

    s->base.pc_first = s->base.pc_next = insn->pc;
    s->base.host_addr[0] = g2h_untagged(insn->pc);
    s->base.host_addr[1] = g2h_untagged(next_page);
    /* Only a block's first instruction is allowed to leave its page. */
    s->base.num_insns = next_page < region->limit ? 1 : 2;
    s->base.record_len = 0;
    s->trace.insn = insn;
    s->trace.fetch_limit = MIN(insn->pc + X86_MAX_INSN_LENGTH, region->limit);
    if (!sigsetjmp(s->jmpbuf, 0)) {
        disas_insn(s, region->cpu);
    }
    return insn->length;
}
