/*
 * A run: neighbouring vector instructions that are translated as one
 *
 * It computes each value once, checks the results for NaNs, and only then
 * changes the registers that it has read. So whatever goes wrong in it, TCG can
 * replay it from its start. See docs/floating-point.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_VECTOR_RUN_H
#define TARGET_I386_REGIONS_AARCH64_VECTOR_RUN_H

#include "target/i386/fpu/traps.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "target/i386/regions/aarch64/describe/vector-steps.h"
#include "tcg/links.h"

#define MAX_RUN_LENGTH ((1 << REPLAY_COUNT_BITS) - 1)
#define MAX_VALUES 256

/* The host's vector registers, above the guest's. */
enum { FIRST_TEMP = CPU_NB_REGS, V_SCRATCH = 30, NO_REGISTER = 32 };

typedef struct Value {
    const Step *step;
    const Insn *insn;
    struct Value *in[4];
    uint32_t homes;             /* those that end up with it */
    int16_t index;
    int16_t first_use, last_use; /* indexes; the run's count is its end */
    uint8_t kind;
    uint8_t position;           /* of its instruction in the run */
    uint8_t size;               /* of a merge's element */
    uint8_t bytes;              /* all above these are zero */
    uint8_t reg;
    bool is_live;
    bool needs_check;           /* it may be a NaN that x86 would not make */
    bool shows_trap;            /* as a NaN or an infinity */
} Value;

typedef struct Run {
    const Insn *first, *last;
    int length;                 /* with the integer instructions in between */
    const VectorInsn *output;   /* the last instruction's */
    Value *results[2];          /* its results, or FCMP's operands */
    Value *current[HOME_COUNT];
    uint32_t read, written;     /* homes; the first are those read on entry */
    uint8_t first_write[CPU_NB_REGS];
    int last_load;              /* an index */
    bool has_float, has_check, has_own_check;
    bool may_hide_trap;         /* one that no result would show */
    int count;
    Value values[MAX_VALUES];
} Run;

/* vector-values.c */
void build_run(Run *run, const Insn *first);

/* Loaded when first used, and kept for later runs if there is room. */
static inline bool is_static(const Value *value)
{
    return value->kind == FROM_CONSTANT || value->kind == FROM_ENV ||
           (value->kind == FROM_HOME && value->step->number >= HIGH_LANE);
}

static inline bool gives_integer(const Value *value)
{
    SseOp what = value->step->desc.op;

    return value->kind == BY_SSE && (what == SSE_SIGN_MASK ||
                                     what == SSE_EXTRACT ||
                                     what == SSE_TO_INTEGER);
}

/* A merge that only a register needs is done as that register is written. */
static inline bool is_deferred(const Run *run, const Value *value)
{
    return value->kind == BY_MERGE && value->first_use == run->count &&
           value->homes && value->homes < BIT(HIGH_LANE);
}

/* As Value.bytes, before the run. */
static inline int bytes_in_home(int home)
{
    const uint32_t *fits = now.facts.vector_fits;

    return fits[0] & BIT(home) ? 0 : fits[1] & BIT(home) ? 4 :
           fits[2] & BIT(home) ? 8 : 16;
}

static inline bool is_careful(void)
{
    return emitter.region->tb->flags & HF_SSE_CAREFUL_MASK;
}

static inline bool checks_traps(const Run *run)
{
    return run->has_float && (emitter.region->tb->flags & HF_SSE_TRAPS_MASK);
}

/* Whether the operation has its own check, and its own fallback. */
static inline bool checks_itself(SseDesc desc)
{
    return desc.op == SSE_TO_INT32 || desc.op == SSE_TO_INTEGER ||
           (sse_is_float(desc) && !afp_is_used() &&
            (is_careful() || desc.op == SSE_FRCP || desc.op == SSE_FRSQRT));
}

/* vector-registers.c */

static inline uint32_t vector_move(Reg to, Reg from)
{
    return 0x4ea01c00 | from << 16 | from << 5 | to;
}

void begin_registers(Run *run);
/* Returns the register that holds @value, for use by the value at @index. */
Reg fetch(Value *value, int index);
Reg take_temp(int index);
/* The register where @value should end up, if it may go there now. */
Reg destination_of(const Run *run, const Value *value);
bool is_read_at(Reg reg, int index);
void assign(Value *value, Reg reg);
void move_vector(Reg to, Reg from);
void put_merge(Reg to, MemOp size, Reg low, Reg base);
/* Moves every result to its home. */
void commit(Run *run);

/* vector-memory.c. These use the address of emitter.insn. */

void load_lane(Reg to, MemOp size, int lane);
void load_both_lanes(Reg low, Reg high);
void store_lanes(MemOp size, Reg low, Reg high);

#endif
