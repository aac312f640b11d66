/*
 * What the code generator knows of an instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_DETAIL_H
#define TARGET_I386_REGIONS_AARCH64_DETAIL_H

#include "cpu.h"
#include "target/i386/flags.h"
#include "tcg/aarch64/features.h"
#include "tcg/regions.h"

/* One of the host's registers. */
typedef unsigned Reg;

/* Where the guest's are pinned. */
enum { RSP = 20, RAX, RBX, RBP, RDX, RDI, RSI, RCX };

static inline Reg host_register(int guest)
{
    static const uint8_t pins[CPU_NB_REGS] = {
        RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, 12, 13, 14, 15, 8, 9, 10, 11,
    };

    return pins[guest];
}

typedef enum Op {
    DO_NOP,
    DO_MOV, DO_MOV_SIGNED, DO_LEA, DO_ZERO, DO_SIGN_FILL, DO_XCHG,
    DO_PUSH, DO_POP, DO_LEAVE, DO_LOAD_PAIR, DO_STORE_PAIR,
    DO_SETCC, DO_BORROW_MASK, DO_CLC, DO_STC, DO_FENCE,
    DO_MUL_WIDE, DO_IMUL_WIDE, DO_MULX, DO_DIV, DO_IDIV,
    DO_XADD, DO_CMPXCHG,
    DO_BSF, DO_BSR,
    DO_MOVS, DO_STOS,
    DO_BRANCH, DO_JUMP, DO_CALL, DO_RET,
    DO_VECTOR, DO_VZEROUPPER,

    /* From here on, dst need not be one of the sources. */
    DO_CMOV, DO_BSWAP,
    DO_ADD, DO_SUB, DO_ADC, DO_SBB, DO_INC, DO_DEC, DO_NEG,
    DO_AND, DO_OR, DO_XOR, DO_ANDN, DO_NOT,
    DO_SHL, DO_SHR, DO_SAR, DO_ROL, DO_ROR, DO_SHLD, DO_SHRD,
    DO_FIELD, DO_SIGNED_FIELD,
    DO_IMUL,
    DO_BT, DO_BTS, DO_BTR, DO_BTC,
    DO_TZCNT, DO_LZCNT, DO_POPCNT, DO_BLSI, DO_BLSR, DO_BLSMSK, DO_BZHI,
    DO_CRC32,
    DO_COUNT
} Op;

typedef enum OperandKind {
    NO_OPERAND,
    REGISTER,
    HIGH_BYTE,
    MEMORY,
    IMMEDIATE,
} OperandKind;

typedef struct Operand {
    uint8_t kind;
    uint8_t reg;
    uint8_t size;
} Operand;

typedef struct Address {
    int64_t displacement;
    uint8_t base, index;    /* 0 if absent */
    uint8_t scale;
    uint8_t segment;        /* R_FS, R_GS or 0 */
} Address;

/* What Jcc tests, with the low bit of its code, which negates, taken off. */
typedef enum FlagCondition {
    IF_OVERFLOW, IF_BELOW, IF_ZERO, IF_BELOW_OR_EQUAL,
    IF_SIGN, IF_PARITY, IF_LESS, IF_LESS_OR_EQUAL,
} FlagCondition;

static inline FlagClass classes_of(FlagCondition condition)
{
    static const uint8_t classes[8] = {
        CLASS_OVERFLOW, CLASS_CARRY, CLASS_REST, CLASS_CARRY | CLASS_REST,
        CLASS_REST, CLASS_REST, CLASS_OVERFLOW | CLASS_REST,
        CLASS_OVERFLOW | CLASS_REST,
    };

    return classes[condition];
}

/* What the code from some point on does with the flags. */
typedef struct FlagNeeds {
    uint8_t observed;   /* classes that it tests, or that a signal would see */
    uint8_t wanted;     /* a bit for each condition that it tests */
} FlagNeeds;

typedef struct InsnDetail {
    uint8_t op;
    uint8_t size;
    uint8_t code;               /* the low four bits of a Jcc's */
    bool is_locked, repeats;
    bool may_fault;
    /* dst = a op b. A comparison has no dst. */
    Operand dst, a, b, extra;
    int64_t immediate;
    Address address;
    uint32_t reads, writes;     /* a bit for each register */
    uint8_t conditions_read;
    uint8_t flags_written;      /* classes that it always sets */
    bool sets_flags;            /* false for the likes of SHLX */
    struct VectorInsn *vector;

    /* fuse.c makes one instruction do the work of those just before it. */
    uint8_t fused_count, fused_length;
    /* From fold.c. */
    int16_t step;               /* of the base, at the access */
    uint32_t shift;             /* of b, as an instruction has it */
    struct {
        uint8_t from, to, bits;
    } field;

    /* From liveness.c. */
    bool starts_block;
    bool is_peeled, is_unrolled;
    uint32_t written_in_loop;
    FlagNeeds before, after;
    /* Registers that change while the flags that it leaves are observed. */
    uint32_t clobbered;

    struct Version *versions;
    /* Those of a loop's first copy, which need not poll. */
    struct Version *entries;
} InsnDetail;

/* Whether an ordered access by the instruction at @pc has faulted. */
bool access_has_faulted(vaddr pc);

#endif
