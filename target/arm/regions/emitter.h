/*
 * The code generator for an AArch64 guest's regions on an x86-64 host
 *
 * See docs/arm64-guest.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_EMITTER_H
#define TARGET_ARM_REGIONS_EMITTER_H

#include "qemu/bitops.h"
#include "target/arm/regions/patterns.h"
#include "target/regions/region.h"
#include "tcg/links.h"
#include "tcg/ops.h"
#include "tcg/x86_64/regions/assemble.h"

/* The first three are scratch. RDX also keeps the last result. */
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };

/* The guest's register 31 is one of these, by the instruction. */
enum { LR = 30, SP = 31, XZR = 32, NO_GUEST_REG };

/* RSI is this far above env, to reach X8 and all above with one byte. */
#define ENV_BIAS 248

/* The host's condition codes. The lowest bit inverts one. */
enum {
    CC_O = 0, CC_B = 2, CC_AE, CC_E, CC_NE, CC_BE, CC_A, CC_S, CC_NS, CC_P,
    CC_L = 12, CC_GE, CC_LE, CC_G, CC_ALWAYS,
};

/* Indexes of ThreadLinks.host_stubs. */
enum {
    STUB_PACK_FLAGS,
    STUB_LINK_CALL,
    STUB_MISSED_CALL,
    STUB_REPLAY,
    STUB_EXACT_FLOAT,
};

/* What the host's flags hold. After a subtraction, CF is the inverse of C. */
typedef enum HostFlags {
    FLAGS_ABSENT,
    FLAGS_BORROW,
    FLAGS_CARRY,
} HostFlags;

/* Where the guest's flags and vectors are, at a point in the code. */
typedef struct State {
    uint8_t host_flags;
    bool flags_are_in_env;
    /* Of the guest's vectors: in their homes, and newer there than in env. */
    uint32_t loaded, dirty;
} State;

/* Code that is emitted after the region's main path. */
typedef struct Detour Detour;
typedef void DetourEmitter(const Detour *detour);
struct Detour {
    DetourEmitter *emit;
    uint8_t *branch;            /* the end of the one that leads to it */
    uint8_t *back;
    Insn *insn;
    State state;
    uint64_t argument;
    Detour *next;
};

typedef struct Emitter {
    Region *region;             /* NULL during a trial */
    CPUARMState *env;
    bool is_parallel, flushes;
    Insn *insn;
    uint32_t word;
    State state;
    int in_rdx;                 /* the guest's register, which env has too */
    uint32_t homed;             /* the vectors that have a host register */
    int vector_temps;
    bool is_refused;
    Detour *detours, **last_detour;
    uint8_t *to_lookup, *to_mispredict;
} Emitter;

extern Emitter emitter;

static inline uint32_t bits(int start, int length)
{
    return extract32(emitter.word, start, length);
}

static inline int64_t signed_bits(int start, int length)
{
    return sextract32(emitter.word, start, length);
}

static inline bool bit(int n)
{
    return bits(n, 1);
}

#define IS_WIDE bit(31)

static inline uint32_t argument(void)
{
    return emitter.insn->detail.pattern->argument;
}

/* Leaves the instruction to TCG if @condition holds, which it returns. */
static inline bool refuse_if(bool condition)
{
    emitter.is_refused |= condition;
    return condition;
}

static inline Operand in_env(intptr_t offset)
{
    return offset > INT8_MAX ? at(RSI, offset - ENV_BIAS) : at(RBP, offset);
}

#define ENV(field) in_env(offsetof(CPUARMState, field))
#define LINKS(field) at(RBP, LINKS_OFFSET(field))

/* emit.c */

/* Whether the instruction can be emitted. Notes the vectors that it uses. */
bool emit_on_trial(CPUARMState *env, Insn *insn);
/* The next instruction's word if it can be emitted with this one, or else 0. */
uint32_t word_to_fuse(void);
void fuse(void);
void emit_nothing(void);
/* Branches, if @cc holds, to code that @emit will make. */
Detour *add_detour(int cc, DetourEmitter *emit, uint64_t argument);
/* The same for a branch that has just been emitted. */
Detour *add_detour_from(uint8_t *branch, DetourEmitter *emit,
                        uint64_t argument);
void emit_come_back(const Detour *detour);
uint8_t *emit_branch_ahead(int cc);

/* joins.c */

void emit_conform(State to);
/* Before each instruction. */
void emit_join(Insn *insn, bool is_reached_by_falling);
void emit_branch_within(int cc, Insn *to);
/* Before the condition of such a branch is tested. */
void emit_prepare_branch(Insn *to);

/* branches.c */

void emit_goto(int cc, Insn *to, vaddr target);
/* Marks an instruction in each loop. */
void choose_polls(const Region *region);
void emit_poll(void);
/* There it needs no detour, as the flags are in env. */
void emit_poll_at_entry(void);
/* If @cc holds, has TCG run the instruction, which has had no effect yet. */
void emit_replay_if(int cc);
void emit_note_call(Reg scratch);

/* liveness.c */

void find_needed_flags(Region *region);
bool flags_are_needed_at(const Region *region, vaddr pc);

/* flags.c. Any of these may use RAX. */

void emit_save_flags(void);
/* Comes before code that changes the host's flags for its own purposes. */
void clobber_flags(void);
/* Whether that is free. */
bool flags_are_spare(void);
/* Whether they would have to come back from env. */
bool flags_will_be_read(void);
void flags_were_set(HostFlags how);
void emit_load_flags(void);
void emit_carry_as(HostFlags how);
/* Returns the host's code for the guest's condition. */
int emit_condition(int condition);
void emit_constant_flags(int nzcv);

/* faults.c */

/* Comes just before each access to the guest's memory. */
void may_fault(void);

/* operands.c */

void operands_init(void);
Operand x(int n);
Reg x_in_reg(int n, Reg scratch);
/* The same, in RDX, where later instructions find it too. */
Reg x_kept(int n);
/* Where to compute register @d. Operands that were taken before may be it. */
Reg x_result(int d);
void x_set(int d, Reg value);
void x_set_constant(int d, uint64_t value);
Reg take_rdx(void);
void emit_move(bool is_wide, Reg to, Operand from);
/* Reads 1 << @size bytes, and extends them. */
void emit_extend(Reg to, Operand from, int size, bool is_signed, bool is_wide);
/* Takes a group's ARITH_ code. It may use RAX for a wide constant. */
void emit_with_constant(int operation, bool is_wide, Operand to, int64_t value);

enum { LSL, LSR, ASR, ROR };
/* Keeps flags that are needed, and may use RAX, but not as an operand. */
void emit_shift(int kind, bool is_wide, Reg to, Operand from, int count);
Opcode variable_shift(int kind, bool is_wide, Reg count);

static inline int reg_or_sp(int start)
{
    return bits(start, 5);
}

static inline int reg_or_zero(int start)
{
    return bits(start, 5) + (bits(start, 5) == 31);
}

static inline Opcode wide(bool is_wide)
{
    return is_wide ? OP_W : 0;
}

static inline bool is_reg(Operand operand, Reg reg)
{
    return operand.is_register && operand.base == reg;
}

/* addresses.c */

/* An access, whose operand may use any scratch register. */
typedef struct Address {
    Operand operand;
    bool writes_back;
    int32_t step;               /* from the base */
} Address;

/* These read the instruction's fields. @scale is the log2 of the size. */
Address single_address(int scale);
Address pair_address(int scale);
Operand literal_address(void);
Reg scratch_beside(Operand operand);
void emit_write_back(Address address);

static inline Operand displaced(Operand operand, int distance)
{
    operand.offset += distance;
    return operand;
}

#endif
