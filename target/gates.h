/*
 * How the translator asks for gates, which linux-user/ emits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_GATES_H
#define TARGET_GATES_H

#include "tcg/tcg-op.h"

typedef struct DisasContext DisasContext;

/* A gate may be recognised by this many bytes, which are never decoded. */
#define GUEST_GATE_BYTES 96

typedef struct GateBlock {
    DisasContext *context;
    vaddr pc;
    TCGv *regs;
    /* Each ends a path through the block. */
    void (*gen_jump)(DisasContext *context, TCGv target);
    void (*gen_return)(DisasContext *context);
} GateBlock;

typedef enum GateResult {
    GUEST_NO_GATE,
    GUEST_GATE_FALLS_THROUGH,   /* into the guest's own code */
    GUEST_GATE_ENDS_BLOCK,
} GateResult;

bool guest_gate_is_at(vaddr pc);
/* Enough for an address that is reached without a branch, and cheaper. */
bool guest_gate_is_known_at(vaddr pc);
/* Also true where a hook goes on into a gated function. */
bool guest_gate_starts_block(vaddr pc);
GateResult guest_gen_gate(const GateBlock *block);

/* A gate as a call of C code, for a region that emits its own. */
typedef struct GateCall {
    /*
     * Takes env and the arguments. It returns true if the guest's function is
     * to return. NULL if the guest's own code is all there is to run.
     */
    const void *helper;
    uint64_t arguments[3];
    /* It then ends by calling its last argument, a GateResume. */
    bool switches_stacks;
    /* If set, this is for native.leaf, and the helper is the host's own. */
    uint64_t leaf;
    int vector_count;           /* those that are arguments or results */
    /* Where the guest goes otherwise, or 0 for its own code. */
    vaddr callback_stub;
    /* If there is a slot, the gate is only open while it has this value. */
    vaddr slot;
    const uintptr_t *expected;
} GateCall;

typedef void GateResume(CPUArchState *env, bool has_returned);

/* Returns false for a gate that only TCG can emit. */
bool guest_gate_describe(vaddr pc, GateCall *call);

#endif
