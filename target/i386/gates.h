/*
 * How the translator asks for gates, which linux-user/x86_64/ emits
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_GATES_H
#define TARGET_I386_GATES_H

#include "tcg/tcg-op.h"

typedef struct DisasContext DisasContext;

/* A gate may be recognised by this many bytes, which are never decoded. */
#define X86_GATE_BYTES 96

typedef struct X86Block {
    DisasContext *context;
    vaddr pc;
    TCGv *regs;
    /* Each ends a path through the block. */
    void (*gen_jump)(DisasContext *context, TCGv target);
    void (*gen_return)(DisasContext *context, int popped_bytes);
} X86Block;

typedef enum X86GateResult {
    X86_NO_GATE,
    X86_GATE_FALLS_THROUGH,     /* into the guest's own code */
    X86_GATE_ENDS_BLOCK,
} X86GateResult;

bool x86_gate_is_at(vaddr pc);
/* Enough for an address that is reached without a branch, and cheaper. */
bool x86_gate_is_known_at(vaddr pc);
/* Also true where a hook goes on into a gated function. */
bool x86_gate_starts_block(vaddr pc);
X86GateResult x86_gen_gate(const X86Block *block);

/* A gate as a call of C code, for a region on an x86-64 host. */
typedef struct X86GateCall {
    /*
     * Takes env and the arguments. It returns true if the guest's function is
     * to return. NULL if the guest's own code is all there is to run.
     */
    const void *helper;
    uint64_t arguments[3];
    /* It then ends by calling its last argument, an X86GateResume. */
    bool switches_stacks;
    /* If set, this is for native.leaf, and the helper is the host's own. */
    uint64_t leaf;
    int vector_count;           /* those that are arguments or results */
    /* Where the guest goes otherwise, or 0 for its own code. */
    vaddr callback_stub;
    /* If there is a slot, the gate is only open while it has this value. */
    vaddr slot;
    const uintptr_t *expected;
} X86GateCall;

typedef void X86GateResume(CPUArchState *env, bool has_returned);

/* Returns false for a gate that only TCG can emit. */
bool x86_gate_describe(vaddr pc, X86GateCall *call);

#endif
