/*
 * What the parts of the AArch64 code generator share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_EMITTER_H
#define TARGET_I386_REGIONS_AARCH64_EMITTER_H

#include "target/i386/regions/aarch64/assembler.h"
#include "target/i386/regions/aarch64/state.h"
#include "target/regions/region.h"
#include "tcg/ops.h"
#include "tcg/sse/ops.h"
#include "tcg/aarch64/conventions.h"
#include "tcg/sse/aarch64/regions.h"

#define ENV_OFFSET(field) offsetof(CPUX86State, field)

/* An address as the host has it, and the ways that an access can take one. */
typedef struct Place {
    Reg base, index;            /* the index is 0 if absent */
    bool is_scaled;
    int64_t offset;
} Place;

typedef enum Reach { ANY_MODE, SHORT_OFFSET, PAIR_OFFSET, NO_OFFSET } Reach;

typedef struct Emitter {
    const Region *region;
    const Insn *insn;
    /* Where a fault goes back to, and how much is then replayed, if any. */
    vaddr first_pc;
    int replay_count;
    /* The old flags' classes that must outlive this instruction's writes. */
    FlagClass needed;
    uint32_t held;              /* the spare registers that it has taken */
    bool has_place;             /* where its memory operand has been found */
    Reach reach;
    Place place;
    bool is_in_loop;
    uint8_t anchors_in_loop;
    uint8_t last_anchor;
} Emitter;

/* Translation holds mmap_lock. */
extern Emitter emitter;
extern State now;

typedef void EmitFunc(const InsnDetail *d);

/* The passes, in order. */
void mark_blocks(Region *region);
void fuse_insns(Region *region);
void fold_insns(Region *region);
void find_flag_needs(Region *region);
int emit_paths(const Region *region);

/* emit.c */

/* Returns the last instruction that it has dealt with. */
const Insn *emit_insn(const Insn *insn);
/* A fault in the next host instruction is the guest's, or asks for a replay. */
void may_fault(void);
void begin_row(vaddr pc, int replay_count);
int check_space(void);

static inline vaddr first_pc(const Insn *insn)
{
    return insn->pc - insn->detail.fused_length;
}

static inline bool is_parallel(void)
{
    return emitter.region->tb->cflags & CF_PARALLEL;
}

/* paths.c */

typedef struct Test {
    enum { BY_NZCV, IS_ZERO, BIT_IS_CLEAR } kind;
    bool is_negated;
    uint8_t reg;
    uint8_t detail;             /* a Cond, a size or a bit's number */
} Test;

void branch_if(Test test, Label *label);
/* @to is NULL for an address outside the region. */
void go_to(Insn *to, vaddr pc);
/* The same for a branch that is yet to be emitted. */
Label *way_to(Insn *to, vaddr pc);
void branch_or_go_on(Test test, Label *taken);

/* Code that runs rarely, and goes after the rest. It starts in this state. */
typedef struct Aside Aside;
struct Aside {
    Label label;
    void (*emit)(const Aside *aside);
    Label *then;
    uint64_t argument;
    const Insn *insn;
    State state;
    Aside *next;
};

Label *set_aside(void (*emit)(const Aside *), Label *then, uint64_t argument);

/* exits.c */

void begin_exits(void);
int finish_exits(void);
void emit_own_exit(void);
#define OWN_EXIT_SIZE 4
void poll_at(vaddr pc);
void exit_to(vaddr pc);
/* Has TCG run @count instructions from @pc. See REPLAY_COUNT_BITS. */
Label *replay_from(vaddr pc, int count);
EmitFunc emit_branch, emit_jump, emit_call, emit_ret;

/* flags.c */

/* Call before writing a guest register, or NZCV. */
void claim(Reg reg);
/* A register that the flags may name, free until this instruction ends. */
Reg spare(Reg preferred);
void make_room(int spares);
/* Puts the flags where other blocks look for them. */
void settle_flags(void);
void set_flags(Flags flags, Nzcv nzcv);
void set_part(PartKind kind, MemOp size, Reg reg, int bit);

static inline bool is_observed(const InsnDetail *d)
{
    return d->sets_flags && (d->after.observed & (d->flags_written ?: -1));
}

/* conditions.c. @code is the low four bits of a Jcc's. */

Test test_of(int code);
Cond cond_of(int code);
void clobber_nzcv(void);

/* constants.c */

void load_constant(Reg to, uint64_t value);
/* Returns a register that holds @value: @scratch, unless another does. */
Reg constant(uint64_t value, Reg scratch);
/* Returns one that holds @address less *@offset, which @fits accepts. */
Reg constant_near(uint64_t address, int64_t *offset,
                  bool (*fits)(MemOp size, int64_t offset), MemOp size);
void add_constant(MemOp size, Reg d, Reg n, int64_t value);

/* memory.c. These use the instruction's own address. */

Place locate(const Address *address, MemOp size, Reach reach);
void access_place(uint32_t kind, MemOp size, Reg data, Place place);
bool must_order(void);
void load(Reg to, MemOp memop, MemOp result_size);
void store(Reg value, MemOp size);
void note_access_fault(vaddr pc);

/* operands.c */

/* Call before writing @reg, whose value will fit in @bits. */
void define(Reg reg, int bits);
void note_width(Reg reg, int bits);
bool is_zero_extended(const Operand *operand);
int bits_in(const Operand *operand);
/* Uses @scratch unless the operand is in a register. High bits may be junk. */
Reg read_operand(const Operand *operand, Reg scratch);
/* The same, into a spare register. */
Reg read_to_keep(const Operand *operand, Reg preferred);
/* Both sources. A constant b is not read, and gives CONSTANT. */
void read_sources(const InsnDetail *d, Reg *a, Reg *b);
/* Where to compute dst, for write_result(). May reuse @source. */
Reg result_register(const InsnDetail *d, Reg source, int bits);
void write_result(const InsnDetail *d, Reg value);
void write_operand(const Operand *operand, Reg value);
bool survives(const InsnDetail *d, Reg value, Reg result);
/* @value, or a copy of it, if flags need it once @result has been written. */
Reg keep(const InsnDetail *d, Reg value, Reg result, Reg preferred);

static inline bool is_whole_register(const Operand *operand)
{
    return operand->kind == REGISTER && operand->size >= MO_32;
}

/* Also true of a narrow operand, if the rest of its register is zero. */
static inline bool is_replaced_whole(const Operand *operand)
{
    return is_whole_register(operand) ||
           (operand->kind == REGISTER && is_zero_extended(operand));
}

static inline uint64_t unsigned_immediate(const InsnDetail *d)
{
    return extract64(d->immediate, 0, bits_of(d->size));
}

/* atomics.c */

static inline bool is_atomic(const InsnDetail *d)
{
    return d->is_locked && is_parallel();
}

/* Does all of the instruction's work on memory, and gets the old value. */
void update_atomically(const InsnDetail *d, Reg old);
EmitFunc emit_xchg, emit_xadd, emit_cmpxchg, emit_fence;

/* helpers.c. A helper changes no register but T0, T1 and LR. */

typedef enum Helper {
    HELPER_EFLAGS,              /* to T1, once they are settled */
    /* These divide RDX:RAX by SUM. T1 is 0 unless the quotient fits. */
    HELPER_DIV_32, HELPER_DIV_64, HELPER_IDIV_32, HELPER_IDIV_64,
} Helper;

void call_helper(Helper helper);
void region_run_helper(uint64_t *regs);     /* for its assembly code */

/* vector-*.c */

void begin_vectors(void);
const Insn *emit_vector_run(const Insn *first);
void forget_alignment(Reg reg);
EmitFunc emit_vzeroupper;

/* moves.c */
EmitFunc emit_mov, emit_lea, emit_zero, emit_sign_fill, emit_bswap, emit_push,
         emit_pop, emit_leave, emit_pair, emit_setcc, emit_cmov;
/* arithmetic.c */
EmitFunc emit_sum, emit_sum_with_carry, emit_borrow_mask, emit_step, emit_neg,
         emit_logic, emit_not, emit_set_carry;
/* shifts.c */
EmitFunc emit_shift, emit_rotate, emit_double_shift, emit_field;
/* multiply.c */
EmitFunc emit_imul, emit_wide_product, emit_divide;
/* strings.c */
EmitFunc emit_string;
/* bits.c */
EmitFunc emit_bit_test, emit_bit_scan, emit_count_zeros, emit_popcnt,
         emit_lowest_bit, emit_bzhi, emit_crc32;

#endif
