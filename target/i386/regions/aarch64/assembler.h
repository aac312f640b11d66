/*
 * AArch64's integer instructions
 *
 * A size below MO_64 selects an instruction's 32-bit form.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_ASSEMBLER_H
#define TARGET_I386_REGIONS_AARCH64_ASSEMBLER_H

#include "tcg/tcg.h"
#include "target/i386/regions/aarch64/describe/detail.h"

enum { LR = 30, ZR = 31 };

typedef enum Cond {
    EQ, NE, CS, CC, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE,
} Cond;

enum {
    SETS_NZCV = 0x20000000,     /* for additions and subtractions */
    ADD = 0x0b000000, ADDS = ADD | SETS_NZCV,
    SUB = 0x4b000000, SUBS = SUB | SETS_NZCV,
    ADC = 0x1a000000, SBC = 0x5a000000,
    AND = 0x0a000000, ORR = 0x2a000000, EOR = 0x4a000000, ANDS = 0x6a000000,
    INVERTED = 0x00200000,      /* for the second source of those four */
    BIC = AND | INVERTED, ORN = ORR | INVERTED,

    LSLV = 0x1ac02000, LSRV = 0x1ac02400, ASRV = 0x1ac02800, RORV = 0x1ac02c00,
    UDIV = 0x1ac00800, SDIV = 0x1ac00c00,
    MUL = 0x1b007c00, MSUB = 0x1b008000,
    SMULL = 0x1b207c00, UMULL = 0x1ba07c00,
    SMULH = 0x1b407c00, UMULH = 0x1bc07c00,
    CSEL = 0x1a800000, CSINC = 0x1a800400, CSINV = 0x5a800000,
    RBIT = 0x5ac00000, REV16 = 0x5ac00400, REV = 0x5ac00800, CLZ = 0x5ac01000,
    CRC32C = 0x1ac05000,
    SBFM = 0x13000000, BFM = 0x33000000, UBFM = 0x53000000, EXTR = 0x13800000,
    MOVN = 0x12800000, MOVZ = 0x52800000, MOVK = 0x72800000,

    JUMP = 0x14000000, JUMP_AND_LINK = 0x94000000, JUMP_IF = 0x54000000,
    CBZ = 0x34000000, TBZ = 0x36000000,
    IF_NOT_ZERO = 0x01000000,   /* for those two */
    ADR = 0x10000000,
    BR = 0xd61f0000, BLR = 0xd63f0000, RET = 0xd65f03c0,
    BTI_C = 0xd503245f, BTI_J = 0xd503249f,

    LDXP = 0xc87f0000, STXP = 0xc8200000,
    EXCLUSIVE_PAIR_MASK = 0xffa08000,   /* makes an STXP of both */

    DMB_ISH = 0xd5033bbf, DMB_ISHLD = 0xd50339bf, DMB_ISHST = 0xd5033abf,
    CFINV = 0xd500401f, MRS_NZCV = 0xd53b4200, MSR_NZCV = 0xd51b4200,
    MRS_FPSR = 0xd53b4420,
};

typedef enum Shift { LSL, LSR, ASR, ROR } Shift;

/* Loads and stores, without their size and their way of addressing. */
enum {
    STORE = 0, LOAD = 1 << 22, LOAD_SIGNED = 2 << 22, LOAD_SIGNED_32 = 3 << 22,
    OF_VECTOR = 1 << 26,
};

typedef enum Indexing { AT_OFFSET = 0, POST_INDEX = 1, PRE_INDEX = 3 } Indexing;

static inline void put(uint32_t insn)
{
    *tcg_ctx->code_ptr++ = insn;
}

static inline int bits_of(MemOp size)
{
    return 8 << size;
}

/* The width of the registers that an operation of this size uses. */
static inline int width_of(MemOp size)
{
    return size == MO_64 ? 64 : 32;
}

static inline void op(uint32_t insn, MemOp size, Reg d, Reg n, Reg m)
{
    put(insn | (uint32_t)(size == MO_64) << 31 | m << 16 | n << 5 | d);
}

static inline void op_shifted(uint32_t insn, MemOp size, Reg d, Reg n, Reg m,
                              Shift shift, int count)
{
    op(insn | shift << 22 | count << 10, size, d, n, m);
}

/* Adds or subtracts @m, extended as @from says. */
static inline void op_extended(uint32_t insn, MemOp size, Reg d, Reg n, Reg m,
                               MemOp from)
{
    op(insn | 1 << 21 | (from & MO_SIZE) << 13 | !!(from & MO_SIGN) << 15,
       size, d, n, m);
}

static inline void op_if(uint32_t insn, MemOp size, Reg d, Reg n, Reg m,
                         Cond cond)
{
    op(insn | cond << 12, size, d, n, m);
}

static inline void cset(Reg d, Cond cond)
{
    op_if(CSINC, MO_32, d, ZR, ZR, cond ^ 1);
}

static inline void mov(MemOp size, Reg d, Reg n)
{
    if (d != n || size != MO_64) {
        op(ORR, size, d, ZR, n);
    }
}

static inline void bitfield(uint32_t insn, MemOp size, Reg d, Reg n,
                            int rotation, int last)
{
    op(insn | (size == MO_64) << 22 | last << 10, size, d, n,
       rotation & (width_of(size) - 1));
}

static inline void extract_pair(MemOp size, Reg d, Reg high, Reg low, int from)
{
    op(EXTR | (size == MO_64) << 22 | from << 10, size, d, high, low);
}

/* These two move the low 32 or 64 bits. The first clears the rest. */

static inline void move_to_vector(MemOp size, Reg vector, Reg n)
{
    op(0x1e270000 | (size == MO_64) << 22, size, vector, n, 0);
}

static inline void move_from_vector(MemOp size, Reg d, Reg vector)
{
    op(0x1e260000 | (size == MO_64) << 22, size, d, vector, 0);
}

void shift_by(Shift shift, MemOp size, Reg d, Reg n, int count);
void extend(MemOp size, Reg d, Reg n, MemOp from);

/* These emit nothing, and return false, unless one instruction will do. */
bool try_add(uint32_t insn, MemOp size, Reg d, Reg n, int64_t value);
bool try_logical(uint32_t insn, MemOp size, Reg d, Reg n, uint64_t value);

bool is_addend(int64_t value);
/* For the constants that those two are known to take. */
void add_small(uint32_t insn, MemOp size, Reg d, Reg n, int64_t value);
void op_mask(uint32_t insn, MemOp size, Reg d, Reg n, uint64_t mask);

/* Takes up to two instructions, for up to 24 bits and a sign. */
void add_medium(MemOp size, Reg d, Reg n, int64_t value);

int cost_of_constant(uint64_t value);
void build_constant(Reg d, uint64_t value);

bool offset_fits(MemOp size, int64_t offset);
void access_at(uint32_t kind, MemOp size, Reg data, Reg base, int offset);
void access_moving(uint32_t kind, MemOp size, Reg data, Reg base, int offset,
                   Indexing how);
void access_indexed(uint32_t kind, MemOp size, Reg data, Reg base, Reg index,
                    bool is_scaled);
void access_pair(uint32_t kind, MemOp size, Reg first, Reg second, Reg base,
                 int offset, Indexing how);

typedef struct Label {
    tcg_insn_unit *at;
    struct LabelUse *uses;
} Label;

Label *new_label(void);
void place_label(Label *label);
/* @insn is a branch or ADR. No code is longer than TBZ can reach. */
void put_to(uint32_t insn, Label *label);

#define MAX_CODE_SIZE (32 * 1024)

#endif
