/*
 * A region: the guest's instructions that are translated together
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_REGION_H
#define TARGET_I386_REGIONS_REGION_H

#include "cpu.h"
#include "exec/translation-block.h"
#include "target/i386/gates.h"

/* Each defines InsnDetail: what its code generator needs to know. */
#ifdef HOST_AARCH64
#include "target/i386/regions/aarch64/describe/detail.h"
#else
#include "target/i386/regions/x86_64/describe/detail.h"
#endif

typedef enum Flow {
    FLOW_NEXT,
    FLOW_BRANCH,
    FLOW_CALL,
    FLOW_INDIRECT_CALL,
    /* These never go on to the next instruction. */
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_RETURN,
} Flow;

typedef struct Insn {
    vaddr pc;
    vaddr target;               /* of a direct branch, jump or call */
    struct Insn *next, *taken;  /* NULL if that way leaves the region */
    uint8_t length;
    uint8_t flow;
    uint8_t predecessors;       /* the entry has one more; saturates */
    bool is_padding;
    bool has_later_predecessor;
    /* Each cycle without a call has one of these, so it must poll. */
    bool heads_loop;
    vaddr loop_end;             /* the last branch back to such a head */
    uint16_t search;            /* the last one that came here */
    InsnDetail detail;
} Insn;

typedef struct Region {
    CPUState *cpu;
    TranslationBlock *tb;
    vaddr limit;                /* no byte at or above this may be read */
    const struct Region *survey; /* the same, found without boundaries */
    vaddr end;
    int count;
    Insn **insns;               /* by address; the first is the entry */
    /* Only on an x86-64 host. There may then be no instruction. */
    bool has_gate;
    X86GateCall gate;
} Region;

static inline vaddr insn_end(const Insn *insn)
{
    return insn->pc + insn->length;
}

static inline bool insn_is_call(const Insn *insn)
{
    return insn->flow == FLOW_CALL || insn->flow == FLOW_INDIRECT_CALL;
}

/*
 * QEMU's decoder, in decode.c.inc. region_decode() fills in what it can of
 * @insn from its address, and returns false if TCG must translate it.
 */
typedef struct DisasContext DisasContext;
DisasContext *region_decoder_new(const Region *region);
bool region_decode(DisasContext *decoder, Insn *insn);

/* Finds the instructions, at most @budget. Returns false if there is none. */
bool region_discover(Region *region, int budget);
void region_find_loops(Region *region);

/*
 * Starts a row of unwind data at the next host instruction. A fault in it
 * passes @state, of up to 57 bits, to region_restore_state().
 */
void region_begin_row(vaddr pc, uint64_t state);
/* For a code generator that starts again. */
void region_forget_rows(void);

/* The rest is each host's own. */

/* Whether this host, and the guest's CPU model, allow regions at all. */
bool region_host_is_able(void);

/*
 * Emits at tcg_ctx->code_ptr. Returns 0, or -1 if the buffer is full, or -2 to
 * be given a smaller region.
 */
int region_emit(Region *region);

#endif
