/*
 * TCG operations on 128-bit vectors that behave as x86's SSE does.
 *
 * Floating-point operations obey the host's rounding mode and raise the
 * host's flags; see docs/floating-point.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_SSE_OPS_H
#define QEMU_LID_TCG_SSE_OPS_H

#include "exec/memop.h"
#include "tcg/ops.h"

/* The inputs are a, b and c. An operation with one input reads b. */
typedef enum SseOp {
    /* Rearrangements that the immediate fixes. */
    SSE_SHUFFLE,        /* shufps, shufpd */
    SSE_SHUFFLE_LOW,    /* pshuflw */
    SSE_SHUFFLE_HIGH,   /* pshufhw */
    SSE_BLEND,          /* pblendw, blendps */
    SSE_COPY_ELEMENT,   /* insertps, without the zeroing */
    SSE_UNPACK_LOW,
    SSE_UNPACK_HIGH,
    SSE_ALIGN,          /* palignr, by at most 16 */
    SSE_BROADCAST,

    /* Integers. The element size is that of the inputs. */
    SSE_LOOKUP,         /* pshufb */
    SSE_SELECT,         /* pblendvb, blendvps, blendvpd */
    SSE_PACK_SIGNED,
    SSE_PACK_UNSIGNED,
    SSE_EXTEND_SIGNED,  /* the low half, to twice the size */
    SSE_EXTEND_UNSIGNED,
    SSE_AVERAGE,
    SSE_APPLY_SIGN,     /* psign */
    SSE_SUM_DIFFERENCES, /* psadbw */
    SSE_MUL_ADD,        /* pmaddubsw, pmaddwd */
    SSE_MUL_HIGH_SIGNED,
    SSE_MUL_HIGH_UNSIGNED,
    SSE_MUL_HIGH_ROUNDED,
    SSE_MUL_EVEN_SIGNED,
    SSE_MUL_EVEN_UNSIGNED,
    SSE_SHL,            /* by b's low 64 bits, or with SSE_BY_ELEMENT */
    SSE_SHR,
    SSE_SAR,
    SSE_AES,            /* the immediate has SSE_AES_* */
    SSE_CARRYLESS_MUL,
    SSE_SHA1_ROUNDS,    /* sha1rnds4, once b has had the constant added */
    SSE_SHA256_ROUNDS,
    SSE_SHA256_MESSAGE_1,
    SSE_SHA256_MESSAGE_2,

    /* The result is a general register. */
    SSE_SIGN_MASK,
    SSE_EXTRACT,

    /* b is a general register. */
    SSE_FROM_GPR,       /* movd, movq */
    SSE_INSERT,

    /* Floating point. A scalar result takes its other elements from a. */
    SSE_FADD,
    SSE_FSUB,
    SSE_FMUL,
    SSE_FDIV,
    SSE_FMIN,
    SSE_FMAX,
    SSE_FADDSUB,
    SSE_FCOMPARE,       /* the immediate is vcmpps's */
    SSE_FMA,            /* the immediate has SSE_FMA_* */
    SSE_FSQRT,
    SSE_FRCP,
    SSE_FRSQRT,
    SSE_FROUND,         /* the immediate is roundps's */
    SSE_FWIDEN,
    SSE_FNARROW,
    SSE_FROM_INT32,     /* cvtdq2ps, cvtdq2pd */
    SSE_TO_INT32,       /* cvtps2dq, cvtpd2dq; SSE_TRUNCATE */
    SSE_FROM_INTEGER,   /* b is a general register; SSE_WIDE */
    SSE_TO_INTEGER,     /* to a general register; SSE_WIDE, SSE_TRUNCATE */
    SSE_FCOMI,          /* ZF, PF and CF to a general register; SSE_SIGNAL */
} SseOp;

/* Bits of immediates. */
enum {
    SSE_BY_ELEMENT = 1,

    SSE_AES_LAST = 1,
    SSE_AES_DECRYPT = 2,

    SSE_TRUNCATE = 1,
    SSE_WIDE = 2,

    SSE_SIGNAL = 1,

    SSE_FMA_132 = 0,
    SSE_FMA_213 = 1,
    SSE_FMA_231 = 2,
    SSE_FMA_ORDER = 3,
    SSE_FMA_NEGATE_PRODUCT = 4,
    SSE_FMA_SUBTRACT_EVEN = 8,
    SSE_FMA_SUBTRACT_ODD = 16,
    SSE_FMA_SUBTRACT = SSE_FMA_SUBTRACT_EVEN | SSE_FMA_SUBTRACT_ODD,
};

typedef union SseDesc {
    struct {
        uint8_t op;
        uint8_t vece;
        uint8_t imm;
        bool scalar;
    };
    uint32_t word;
} SseDesc;

static inline SseDesc sse_desc(SseOp op, MemOp vece, unsigned imm)
{
    return (SseDesc) { .op = op, .vece = vece, .imm = imm };
}

static inline bool sse_is_float(SseDesc desc)
{
    return desc.op >= SSE_FADD;
}

static inline bool sse_is_sha(SseOp op)
{
    return op >= SSE_SHA1_ROUNDS && op <= SSE_SHA256_MESSAGE_2;
}

static inline bool sse_reads_c(SseDesc desc)
{
    return desc.op == SSE_SELECT || desc.op == SSE_FMA ||
           desc.op == SSE_SHA256_ROUNDS;
}

/* Which of a, b and c is the @n-th of the two factors and the addend. */
static inline int sse_fma_input(SseDesc desc, int n)
{
    static const uint8_t inputs[3][3] = {
        [SSE_FMA_132] = { 0, 2, 1 },
        [SSE_FMA_213] = { 1, 0, 2 },
        [SSE_FMA_231] = { 1, 2, 0 },
    };

    return inputs[desc.imm & SSE_FMA_ORDER][n];
}

/* Depends on nothing but cpuinfo. */
bool tcg_can_emit_sse(SseOp op);

/* Whether aligned loads and stores of 16 bytes are atomic. */
bool tcg_sse_access_is_atomic(void);

void tcg_gen_sse(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_vec b);

/*
 * For the operations that read c. The additions take their flush limit there: a
 * vector whose first element is the smallest normal number under FTZ or DAZ,
 * and negative otherwise.
 */
void tcg_gen_sse3(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_vec b, TCGv_vec c);

void tcg_gen_sse_to_gpr(SseDesc desc, TCGv_i64 r, TCGv_vec a, TCGv_vec b);
void tcg_gen_sse_from_gpr(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_i64 b);

/* Guest memory, 4 to 16 bytes of it. A short load clears the rest of @r. */
void tcg_gen_sse_ld(TCGv_vec r, TCGAddress address, MemOp memop);
void tcg_gen_sse_st(TCGv_vec a, TCGAddress address, MemOp memop);

typedef union SseValue {
    uint32_t u32[4];
    uint64_t u64[2];
} SseValue;

typedef struct SseCall {
    SseValue values[3]; /* the inputs; the result replaces the first */
    SseDesc desc;
} SseCall;

/* The target computes in software what the host's FPU would get wrong. */
void sse_compute_exactly(CPUArchState *env, SseCall *call);

#endif
