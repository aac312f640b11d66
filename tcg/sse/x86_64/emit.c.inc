/*
 * The SSE operations on an x86-64 host, where each is one AVX instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define SSE_HOST_REORDERS false

#define X0F(byte)   ((byte) | P_EXT)
#define X66(byte)   ((byte) | P_EXT | P_DATA16)
#define XF2(byte)   ((byte) | P_EXT | P_SIMDF2)
#define XF3(byte)   ((byte) | P_EXT | P_SIMDF3)
#define X38(byte)   ((byte) | P_EXT38 | P_DATA16)
#define X3A(byte)   ((byte) | P_EXT3A | P_DATA16)

#define OPC_LAHF    0x9f

enum { SSE_UNARY = 1, SSE_IMMEDIATE = 2 };

typedef struct SseEncoding {
    uint8_t traits;
    int by_size[4];
} SseEncoding;

#define SSE_ARITHMETIC(byte) { XF3(byte), XF2(byte), X0F(byte), X66(byte) }

/* Floating point has its scalar forms in place of the two small sizes. */
static const SseEncoding sse_encodings[] = {
    [SSE_SHUFFLE] = { SSE_IMMEDIATE, { 0, 0, X0F(0xc6), X66(0xc6) } },
    [SSE_SHUFFLE_LOW] = { SSE_UNARY | SSE_IMMEDIATE, { 0, XF2(0x70) } },
    [SSE_SHUFFLE_HIGH] = { SSE_UNARY | SSE_IMMEDIATE, { 0, XF3(0x70) } },
    [SSE_BLEND] = { SSE_IMMEDIATE, { 0, X3A(0x0e), X3A(0x0c), X3A(0x0d) } },
    [SSE_COPY_ELEMENT] = { SSE_IMMEDIATE, { 0, 0, X3A(0x21) } },
    [SSE_UNPACK_LOW] = { 0, { X66(0x60), X66(0x61), X66(0x62), X66(0x6c) } },
    [SSE_UNPACK_HIGH] = { 0, { X66(0x68), X66(0x69), X66(0x6a), X66(0x6d) } },
    [SSE_ALIGN] = { SSE_IMMEDIATE, { X3A(0x0f) } },
    [SSE_BROADCAST] = {
        SSE_UNARY, { X38(0x78), X38(0x79), X38(0x58), X38(0x59) }
    },
    [SSE_LOOKUP] = { 0, { X38(0x00) } },
    [SSE_SELECT] = { SSE_IMMEDIATE, { X3A(0x4c), 0, X3A(0x4a), X3A(0x4b) } },
    [SSE_PACK_SIGNED] = { 0, { 0, X66(0x63), X66(0x6b) } },
    [SSE_PACK_UNSIGNED] = { 0, { 0, X66(0x67), X38(0x2b) } },
    [SSE_EXTEND_SIGNED] = { SSE_UNARY, { X38(0x20), X38(0x23), X38(0x25) } },
    [SSE_EXTEND_UNSIGNED] = { SSE_UNARY, { X38(0x30), X38(0x33), X38(0x35) } },
    [SSE_AVERAGE] = { 0, { X66(0xe0), X66(0xe3) } },
    [SSE_APPLY_SIGN] = { 0, { X38(0x08), X38(0x09), X38(0x0a) } },
    [SSE_SUM_DIFFERENCES] = { 0, { X66(0xf6) } },
    [SSE_MUL_ADD] = { 0, { X38(0x04), X66(0xf5) } },
    [SSE_MUL_HIGH_SIGNED] = { 0, { 0, X66(0xe5) } },
    [SSE_MUL_HIGH_UNSIGNED] = { 0, { 0, X66(0xe4) } },
    [SSE_MUL_HIGH_ROUNDED] = { 0, { 0, X38(0x0b) } },
    [SSE_MUL_EVEN_SIGNED] = { 0, { 0, 0, X38(0x28) } },
    [SSE_MUL_EVEN_UNSIGNED] = { 0, { 0, 0, X66(0xf4) } },
    [SSE_SHL] = { 0, { 0, X66(0xf1), X66(0xf2), X66(0xf3) } },
    [SSE_SHR] = { 0, { 0, X66(0xd1), X66(0xd2), X66(0xd3) } },
    [SSE_SAR] = { 0, { 0, X66(0xe1), X66(0xe2) } },
    [SSE_AES] = { 0, { X38(0xdc) } },
    [SSE_CARRYLESS_MUL] = { SSE_IMMEDIATE, { 0, 0, 0, X3A(0x44) } },
    [SSE_SIGN_MASK] = { SSE_UNARY, { X66(0xd7), 0, X0F(0x50), X66(0x50) } },
    [SSE_EXTRACT] = {
        SSE_UNARY | SSE_IMMEDIATE,
        { X3A(0x14), X3A(0x15), X3A(0x16), X3A(0x16) | P_VEXW }
    },
    [SSE_FROM_GPR] = { SSE_UNARY, { 0, 0, X66(0x6e), X66(0x6e) | P_VEXW } },
    [SSE_INSERT] = {
        SSE_IMMEDIATE, { X3A(0x20), X66(0xc4), X3A(0x22), X3A(0x22) | P_VEXW }
    },

    [SSE_FADD] = { 0, SSE_ARITHMETIC(0x58) },
    [SSE_FSUB] = { 0, SSE_ARITHMETIC(0x5c) },
    [SSE_FMUL] = { 0, SSE_ARITHMETIC(0x59) },
    [SSE_FDIV] = { 0, SSE_ARITHMETIC(0x5e) },
    [SSE_FMIN] = { 0, SSE_ARITHMETIC(0x5d) },
    [SSE_FMAX] = { 0, SSE_ARITHMETIC(0x5f) },
    [SSE_FADDSUB] = { 0, { 0, 0, XF2(0xd0), X66(0xd0) } },
    [SSE_FCOMPARE] = { SSE_IMMEDIATE, SSE_ARITHMETIC(0xc2) },
    [SSE_FMA] = {
        0, { X38(0x91), X38(0x91) | P_VEXW, X38(0x90), X38(0x90) | P_VEXW }
    },
    [SSE_FSQRT] = { SSE_UNARY, SSE_ARITHMETIC(0x51) },
    [SSE_FRCP] = { SSE_UNARY, SSE_ARITHMETIC(0x53) },
    [SSE_FRSQRT] = { SSE_UNARY, SSE_ARITHMETIC(0x52) },
    [SSE_FROUND] = {
        SSE_UNARY | SSE_IMMEDIATE,
        { X3A(0x0a), X3A(0x0b), X3A(0x08), X3A(0x09) }
    },
    [SSE_FWIDEN] = { SSE_UNARY, SSE_ARITHMETIC(0x5a) },
    [SSE_FNARROW] = { SSE_UNARY, SSE_ARITHMETIC(0x5a) },
    [SSE_FROM_INT32] = { SSE_UNARY, { 0, 0, X0F(0x5b), XF3(0xe6) } },
    [SSE_TO_INT32] = { SSE_UNARY, { 0, 0, X66(0x5b), XF2(0xe6) } },
    [SSE_FROM_INTEGER] = { 0, { XF3(0x2a), XF2(0x2a) } },
    [SSE_TO_INTEGER] = { SSE_UNARY, { XF3(0x2d), XF2(0x2d) } },
    [SSE_FCOMI] = { SSE_UNARY, { X0F(0x2e), X66(0x2e) } },
};

bool tcg_can_emit_sse(SseOp op)
{
    unsigned needed = CPUINFO_AVX2;

    needed |= op == SSE_FMA ? CPUINFO_FMA : 0;
    needed |= op == SSE_AES ? CPUINFO_AES : 0;
    needed |= op == SSE_CARRYLESS_MUL ? CPUINFO_PCLMUL : 0;
    return (cpuinfo & needed) == needed && !sse_is_sha(op);
}

bool tcg_sse_access_is_atomic(void)
{
    return cpuinfo & CPUINFO_ATOMIC_VMOVDQA;
}

static TCGv_vec sse_host_limit(SseDesc desc, TCGv_vec flush_limit)
{
    return NULL;
}

static TCGConstraintSetIndex sse_host_constraints(SseDesc desc)
{
    if (desc.op == SSE_FCOMI) {
        return C_O1_I4(a, x, x, x, x);
    } else if (desc.op == SSE_FMA) {
        return C_O1_I4(x, 0, x, x, x);
    } else if (sse_writes_gpr(desc)) {
        return C_O1_I4(r, x, x, x, x);
    } else if (sse_reads_gpr(desc)) {
        return C_O1_I4(x, x, r, x, x);
    }
    return C_O1_I4(x, x, x, x, x);
}

static TCGConstraintSetIndex sse_access_constraints(bool is_load, bool checked)
{
    if (checked) {
        return is_load ? C_O1_I2(x, r, r) : C_O0_I3(x, r, r);
    }
    return is_load ? C_O1_I2(x, rO, rO) : C_O0_I3(x, rO, rO);
}

static int sse_access_opcode(MemOp memop, bool is_load)
{
    if ((memop & MO_SIZE) == MO_32) {
        return is_load ? OPC_MOVD_VyEy : OPC_MOVD_EyVy;
    } else if ((memop & MO_SIZE) == MO_64) {
        return is_load ? OPC_MOVQ_VqWq : OPC_MOVQ_WqVq;
    } else if (memop & MO_AMASK) {
        return is_load ? OPC_MOVDQA_VxWx : OPC_MOVDQA_WxVx;
    }
    return is_load ? OPC_MOVDQU_VxWx : OPC_MOVDQU_WxVx;
}

static void sse_out_checked_access(TCGContext *s, TCGReg data, HostAddress h,
                                   MemOp memop, bool is_load)
{
    tcg_out_vex_modrm_sib_offset(s, sse_access_opcode(memop, is_load) + h.seg,
                                 data, 0, h.base, h.index, 0, h.ofs);
}

static void sse_out_access(TCGContext *s, TCGReg data, HostOperand m,
                           MemOp size, bool is_load)
{
    int opcode = sse_access_opcode(size, is_load);

    if (m.base >= 0 || m.index >= 0) {
        tcg_out_vex_modrm_sib_offset(s, opcode, data, 0, m.base, m.index,
                                     m.shift, m.displacement);
    } else {
        tcg_out_vex_opc(s, opcode, data, 0, 0, 0);
        tcg_out_absolute_operand(s, data, m.displacement);
    }
}

/* The opcode, with what the immediate adds to it. */
static int sse_opcode(SseDesc desc)
{
    static const uint8_t fma_by_negation[8] = { 8, 12, 6, 0, 7, 0, 10, 14 };
    int opcode = sse_encodings[desc.op].by_size[desc.vece - 2 * desc.scalar];
    int size_bit = desc.vece == MO_64 ? P_VEXW : 0;
    int wide_bit = desc.imm & SSE_WIDE ? P_VEXW : 0;

    switch (desc.op) {
    case SSE_SHL:
        return desc.imm & SSE_BY_ELEMENT ? OPC_VPSLLVD | size_bit : opcode;
    case SSE_SHR:
        return desc.imm & SSE_BY_ELEMENT ? OPC_VPSRLVD | size_bit : opcode;
    case SSE_SAR:
        return desc.imm & SSE_BY_ELEMENT ? OPC_VPSRAVD : opcode;
    case SSE_AES:
    case SSE_FCOMI:
        return opcode + desc.imm;
    case SSE_FMA:
        return opcode + (desc.imm & SSE_FMA_ORDER) * 16 +
               fma_by_negation[desc.imm / SSE_FMA_NEGATE_PRODUCT];
    case SSE_TO_INT32:
        if (desc.imm & SSE_TRUNCATE) {
            return desc.vece == MO_32 ? XF3(0x5b) : X66(0xe6);
        }
        return opcode;
    case SSE_FROM_INTEGER:
        return opcode | wide_bit;
    case SSE_TO_INTEGER:
        return (opcode - (desc.imm & SSE_TRUNCATE)) | wide_bit;
    default:
        return opcode;
    }
}

static void sse_out_op(TCGContext *s, SseDesc desc, const TCGArg *args)
{
    TCGReg r = args[0], a = args[1], b = args[2], c = args[3];
    int opcode = sse_opcode(desc), traits = sse_encodings[desc.op].traits;

    switch (desc.op) {
    case SSE_SELECT:
        tcg_out_vex_modrm(s, opcode, r, a, b);
        tcg_out8(s, c << 4);
        return;
    case SSE_EXTRACT:
        if (desc.imm == 0 && desc.vece >= MO_32) {
            tcg_out_vex_modrm(s, OPC_MOVD_EyVy | (opcode & P_VEXW), b, 0, r);
            return;
        }
        tcg_out_vex_modrm(s, opcode, b, 0, r);
        break;
    case SSE_FMA:
        tcg_out_vex_modrm(s, opcode, r, b, c);
        break;
    case SSE_FCOMI:
        tcg_out_vex_modrm(s, opcode, a, 0, b);
        tcg_out8(s, OPC_LAHF);
        tcg_out_shifti(s, SHIFT_SHR, r, 8);
        tgen_arithi(s, ARITH_AND, r, 0x45, false);
        break;
    default:
        if ((traits & SSE_UNARY) && (!desc.scalar || sse_writes_gpr(desc))) {
            a = 0;
        }
        tcg_out_vex_modrm(s, opcode, r, a, b);
        break;
    }
    if (traits & SSE_IMMEDIATE) {
        tcg_out8(s, desc.imm);
    }
}

static void sse_start_code(TCGContext *s)
{
}

static int sse_finish_code(TCGContext *s)
{
    return 0;
}
