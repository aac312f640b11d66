/*
 * A region: the guest's instructions that are translated together
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_REGIONS_REGION_H
#define TARGET_REGIONS_REGION_H

#include "cpu.h"
#include "exec/translation-block.h"
#include "target/gates.h"

/* Each defines InsnDetail: what its code generator needs to know. */
#if defined(TARGET_AARCH64)
#include "target/arm/state/insn-detail.h"
#elif defined(HOST_AARCH64)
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
    /* With one, there may be no instruction. */
    bool has_gate;
    GateCall gate;
} Region;

static inline vaddr insn_end(const Insn *insn)
{
    return insn->pc + insn->length;
}

static inline bool insn_is_call(const Insn *insn)
{
    return insn->flow == FLOW_CALL || insn->flow == FLOW_INDIRECT_CALL;
}

/* Whether the settings allow regions at all. */
bool regions_are_allowed(void);

/* Finds the instructions, at most @budget. Returns false if there is none. */
bool region_discover(Region *region, int budget);
void region_find_loops(Region *region);

/*
 * Starts a row of unwind data at the next host instruction. @state is for the
 * code generator's own use after a fault there.
 */
void region_begin_row(vaddr pc, uint64_t state);
/* For a code generator that starts again. */
void region_forget_rows(void);

/* The rest is each guest's own, as is regions_init(). */

bool region_suits_mode(const TranslationBlock *tb);
bool region_suits_page(vaddr pc);
/* The most instructions in a region. */
extern const int region_max_insns;
/* Returns false for a gate that only TCG can emit. */
bool region_describe_gate(Region *region);
/* What a row's second word is for @state. */
uint64_t region_row_word(uint64_t state);

/*
 * region_decode() fills in what it can of @insn from its address, and returns
 * false if TCG must translate it.
 */
void *region_decoder_new(const Region *region);
bool region_decode(void *decoder, Insn *insn);

/*
 * Emits at tcg_ctx->code_ptr. Returns 0, or -1 if the buffer is full, or -2 to
 * be given a smaller region.
 */
int region_emit(Region *region);

#endif
