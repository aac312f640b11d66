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
X86GateResult x86_gen_gate(const X86Block *block);

#endif
