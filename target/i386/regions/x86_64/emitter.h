/*
 * What the parts of the x86-64 code generator share
 *
 * See docs/x86-64-host.md. No code in a region changes the flags, but the
 * guest's own instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_X86_64_EMITTER_H
#define TARGET_I386_REGIONS_X86_64_EMITTER_H

#include "hw/registerfields.h"
#include "target/regions/region.h"
#include "tcg/x86_64/regions/assemble.h"
#include "target/i386/regions/x86_64/units.h"
#include "tcg/links.h"

/* The guest's R10 and R11 are in the frame, to make room for these. */
enum { SCRATCH = R_R10, GUEST_SP = R_R11 };

static inline bool is_in_frame(Reg guest)
{
    return guest == R_R10 || guest == R_R11;
}

/* For the other guest registers. */
static inline Reg host_register(Reg guest)
{
    return guest == R_ESP ? GUEST_SP : guest;
}

#define ARITHMETIC_FLAGS (CC_O | CC_S | CC_Z | CC_A | CC_P | CC_C)

#define FRAME(field) at(R_ESP, offsetof(Frame, field))
#define ENV(reg, field) at(reg, offsetof(CPUX86State, field))

/* The state in a row of unwind data: how the registers differ from usual. */
FIELD(ROW, RCX_IS_IN_FRAME, 0, 1)
FIELD(ROW, PC_IS_IN_SCRATCH, 1, 1)
FIELD(ROW, WANTS_REPLAY, 2, 1)
/* Up to two registers that are in Frame.borrowed, 4 bits each. Never RAX. */
FIELD(ROW, BORROWED, 3, 8)
FIELD(ROW, SP_LAG, 11, 10)

/* In the middle of an indirect branch, which counts as taken. */
#define ROW_AT_TARGET (R_ROW_RCX_IS_IN_FRAME_MASK | R_ROW_PC_IS_IN_SCRATCH_MASK)

typedef enum ScratchKind {
    SCRATCH_IS_JUNK,
    SCRATCH_IS_COPY,            /* of the guest register @value */
    SCRATCH_IS_CONSTANT,
    SCRATCH_IS_SEGMENT_BASE,
} ScratchKind;

/* A branch that is yet to get its displacement. */
typedef struct Pending {
    uint8_t *end;
    Insn *from;
    const Insn *to;             /* NULL for a site */
    vaddr target;
    bool is_short, is_call;
} Pending;

typedef struct Emitter {
    const Region *region;
    Insn *insn;
    Pending *pending;
    int pending_count;

    /* What is known here, since the last label. */
    int sp_lag;                 /* is yet to be added to GUEST_SP */
    Unit claimed;
    struct {
        ScratchKind kind;
        uint64_t value;
    } scratch;
} Emitter;

/* Under mmap_lock. */
extern Emitter emitter;

static inline bool buffer_is_full(void)
{
    return (void *)asm_here() > tcg_ctx->code_gen_highwater;
}

/* emit.c */

/* For what follows, which may fault. The current lag is added to @state. */
void begin_row(vaddr pc, uint64_t state);

/* operands.c */

static inline void forget_scratch(void)
{
    emitter.scratch.kind = SCRATCH_IS_JUNK;
}

void settle_sp(void);
void emit_copy(const Encoding *e);
/* Each accesses the ModRM operand of @e, with another opcode. */
void emit_read_to_scratch(const Encoding *e, Opcode op);
void emit_write_from_scratch(const Encoding *e, Opcode op);

/* branches.c */

void emit_poll(vaddr pc);
void emit_goto(const Insn *to, vaddr target);
void emit_control_flow(const Insn *insn, const Insn *following);
void emit_return(vaddr pc, int arguments_size);
/* Gives each its displacement. Returns false if one must be made longer. */
bool join_branches(void);
void emit_link_requests(void);
/* Returns to the address in SCRATCH. RCX must be in the frame. */
void emit_return_through_ring(int popped);

/* gates.c */

/* What follows is reached if the gate leaves the call to the guest's code. */
void emit_gate(const GateCall *gate, vaddr pc);

/* stubs.c */

bool is_in_return_stub(uintptr_t host_pc);

#endif
