/*
 * Describes a decoded instruction for the code generator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "host/cpuinfo.h"
#include "tcg/regions.h"

#define ALL ALL_CLASSES
#define CARRIES (CLASS_CARRY | CLASS_OVERFLOW)

typedef struct Meaning {
    X86GenFunc gen;
    uint8_t op;
    uint8_t flags_written;
    uint8_t least_size;
} Meaning;

/* Searched in order, so the commonest come first. */
static const Meaning meanings[] = {
    { gen_MOV, DO_MOV },
    { gen_Jcc, DO_BRANCH },
    { gen_SUB, DO_SUB, ALL },
    { gen_AND, DO_AND, ALL },
    { gen_CALL, DO_CALL },
    { gen_LEA, DO_LEA, 0, MO_32 },
    { gen_ADD, DO_ADD, ALL },
    { gen_JMP, DO_JUMP },
    { gen_PUSH, DO_PUSH, 0, MO_64 },
    { gen_POP, DO_POP, 0, MO_64 },
    { gen_XOR, DO_XOR, ALL },
    { gen_RET, DO_RET },
    { gen_OR, DO_OR, ALL },
    { gen_SHL, DO_SHL, ALL },
    { gen_SHR, DO_SHR, ALL },
    { gen_SAR, DO_SAR, ALL },
    { gen_CALL_m, DO_CALL },
    { gen_JMP_m, DO_JUMP },
    { gen_CMOVcc, DO_CMOV, 0, MO_32 },
    { gen_SETcc, DO_SETCC },
    { gen_IMUL3, DO_IMUL, ALL, MO_32 },
    { gen_INC, DO_INC, ALL & ~CLASS_CARRY },
    { gen_DEC, DO_DEC, ALL & ~CLASS_CARRY },
    { gen_NEG, DO_NEG, ALL },
    { gen_NOT, DO_NOT },
    { gen_CBW, DO_MOV_SIGNED },
    { gen_CWD, DO_SIGN_FILL, 0, MO_32 },
    { gen_LEAVE, DO_LEAVE, 0, MO_64 },
    { gen_ROL, DO_ROL, CARRIES },
    { gen_ROR, DO_ROR, CARRIES },
    { gen_ADC, DO_ADC, ALL },
    { gen_SBB, DO_SBB, ALL },
    { gen_MUL, DO_MUL_WIDE, ALL, MO_32 },
    { gen_IMUL, DO_IMUL_WIDE, ALL, MO_32 },
    { gen_DIV, DO_DIV, 0, MO_32 },
    { gen_IDIV, DO_IDIV, 0, MO_32 },
    { gen_XCHG, DO_XCHG },
    { gen_XADD, DO_XADD, ALL },
    { gen_CMPXCHG, DO_CMPXCHG, ALL },
    { gen_BSWAP, DO_BSWAP, 0, MO_32 },
    { gen_MOVBE, DO_BSWAP, 0, MO_32 },
    { gen_BT, DO_BT, CLASS_CARRY, MO_32 },
    { gen_BTS, DO_BTS, CLASS_CARRY, MO_32 },
    { gen_BTR, DO_BTR, CLASS_CARRY, MO_32 },
    { gen_BTC, DO_BTC, CLASS_CARRY, MO_32 },
    { gen_BSF, DO_BSF, ALL, MO_32 },
    { gen_BSR, DO_BSR, ALL, MO_32 },
    { gen_TZCNT, DO_TZCNT, ALL, MO_32 },
    { gen_LZCNT, DO_LZCNT, ALL, MO_32 },
    { gen_POPCNT, DO_POPCNT, ALL, MO_32 },
    { gen_SHLD, DO_SHLD, ALL, MO_32 },
    { gen_SHRD, DO_SHRD, ALL, MO_32 },
    { gen_SHLX, DO_SHL },
    { gen_SHRX, DO_SHR },
    { gen_SARX, DO_SAR },
    { gen_RORX, DO_ROR },
    { gen_ANDN, DO_ANDN, ALL },
    { gen_MULX, DO_MULX },
    { gen_BLSI, DO_BLSI, ALL },
    { gen_BLSR, DO_BLSR, ALL },
    { gen_BLSMSK, DO_BLSMSK, ALL },
    { gen_BZHI, DO_BZHI, ALL },
    { gen_CRC32, DO_CRC32 },
    { gen_VZEROUPPER, DO_VZEROUPPER },
    { gen_CLC, DO_CLC, CLASS_CARRY },
    { gen_STC, DO_STC, CLASS_CARRY },
    { gen_MFENCE, DO_FENCE },
    { gen_LFENCE, DO_FENCE },
    { gen_SFENCE, DO_FENCE },
};

#undef ALL
#undef CARRIES

static const Meaning *meaning_of(X86GenFunc gen)
{
    for (int i = 0; i < ARRAY_SIZE(meanings); i++) {
        if (meanings[i].gen == gen) {
            return &meanings[i];
        }
    }
    return NULL;
}

static Operand in_register(Reg reg, MemOp size)
{
    return (Operand) { REGISTER, reg, size };
}

static Operand describe_operand(DisasContext *s, const X86DecodedOp *op)
{
    if (op->has_ea) {
        return (Operand) { MEMORY, .size = op->ot };
    } else if (op->unit == X86_OP_IMM) {
        return (Operand) { IMMEDIATE };
    } else if (op->unit != X86_OP_INT) {
        return (Operand) { NO_OPERAND };
    } else if (op->ot == MO_8 && byte_reg_is_xH(s, op->n)) {
        return (Operand) { HIGH_BYTE, host_register(op->n - 4) };
    }
    return in_register(host_register(op->n), op->ot);
}

static bool describe_address(DisasContext *s, const X86DecodedInsn *decode,
                             InsnDetail *d)
{
    const AddressParts *parts = &decode->mem;

    d->address = (Address) {
        .displacement = parts->disp,
        .base = parts->base >= 0 ? host_register(parts->base) : 0,
        .index = parts->index >= 0 ? host_register(parts->index) : 0,
        .scale = parts->index >= 0 ? parts->scale : 0,
        .segment = s->override >= R_FS && d->op != DO_LEA ? s->override : 0,
    };
    d->reads |= BIT(d->address.base) | BIT(d->address.index);
    d->may_fault = d->op != DO_LEA;
    return s->aflag == MO_64;
}

/* A count of zero, or of a narrow operand's whole width, is left to TCG. */
static bool describe_count(InsnDetail *d, Operand *count)
{
    if (count->kind == REGISTER) {
        d->flags_written = 0;
        return d->dst.kind == REGISTER && d->size >= MO_32;
    }
    d->immediate = !count->kind ? 1 :
        d->immediate & (d->size == MO_64 ? 63 : 31);
    count->kind = IMMEDIATE;
    return d->immediate && d->immediate < 8 << d->size;
}

static bool has_same_sources(const InsnDetail *d)
{
    return d->dst.kind == REGISTER && d->b.kind == REGISTER &&
           d->a.reg == d->b.reg;
}

/* Mends what QEMU's tables leave implicit, or have in another order. */
static bool describe_operation(DisasContext *s, const X86DecodedInsn *decode,
                               InsnDetail *d)
{
    switch (d->op) {
    case DO_MOV:
        if (decode->e.special == X86_SPECIAL_SExtT0) {
            d->op = DO_MOV_SIGNED;
        }
        d->a.size = MIN(d->a.size, d->size);
        return d->a.kind && (d->a.kind != MEMORY || d->dst.kind != MEMORY);
    case DO_MOV_SIGNED:
        d->a.size--;
        return true;
    case DO_XOR:
    case DO_SUB:
        d->op = has_same_sources(d) && d->size >= MO_32 ? DO_ZERO : d->op;
        return true;
    case DO_SBB:
        d->op = has_same_sources(d) ? DO_BORROW_MASK : d->op;
        /* fall through */
    case DO_ADC:
        d->conditions_read = BIT(IF_BELOW);
        return true;
    case DO_BRANCH:
    case DO_SETCC:
    case DO_CMOV:
        d->code = decode->b & 15;
        d->conditions_read = BIT(d->code >> 1);
        return true;
    case DO_POP:
    case DO_PUSH:
    case DO_LEAVE:
        d->reads |= BIT(RSP);
        d->writes |= BIT(RSP);
        d->may_fault = true;
        if (d->op == DO_LEAVE) {
            d->dst = d->a = in_register(RBP, MO_64);
        }
        return d->op != DO_POP ||
               (d->dst.kind == REGISTER && d->dst.reg != RSP);
    case DO_RET:
        d->immediate = d->a.kind ? (uint16_t)decode->immediate : 0;
        return true;
    case DO_SHL ... DO_ROR:
        return describe_count(d, &d->b);
    case DO_SHLD ... DO_SHRD:
        d->extra = decode->e.op3 == X86_TYPE_I ? (Operand) { IMMEDIATE }
                                               : in_register(RCX, MO_8);
        return describe_count(d, &d->extra) && d->dst.kind == REGISTER;
    case DO_MUL_WIDE ... DO_IMUL_WIDE:
    case DO_DIV ... DO_IDIV:
        d->dst = in_register(RDX, d->size);
        d->extra = in_register(RAX, d->size);
        d->writes |= BIT(RAX);
        d->reads |= BIT(RDX);
        d->may_fault |= d->op >= DO_DIV;
        return true;
    case DO_MULX:
        d->extra = in_register(host_register(s->vex_v), d->size);
        d->writes |= BIT(d->extra.reg);
        return true;
    case DO_XCHG:
    case DO_XADD:
    case DO_CMPXCHG:
        d->writes |= BIT(d->op == DO_CMPXCHG ? RAX : d->b.reg);
        d->reads |= d->writes;
        return d->b.kind == REGISTER &&
               (d->a.kind == MEMORY ||
                (d->op == DO_XCHG && d->a.kind == REGISTER));
    case DO_BT ... DO_BTC:
        d->immediate = d->b.kind == IMMEDIATE
                       ? d->immediate & ((8 << d->size) - 1) : 0;
        return d->a.kind != MEMORY || d->b.kind == IMMEDIATE;
    case DO_BLSI ... DO_BLSMSK:
        if (d->b.kind) {
            d->a = d->b;
            d->b.kind = NO_OPERAND;
        }
        return true;
    case DO_CRC32:
        return (region_features & HAS_CRC32) && d->b.kind != HIGH_BYTE;
    default:
        return true;
    }
}

static bool can_be_atomic(const Insn *insn)
{
    const InsnDetail *d = &insn->detail;

    return (cpuinfo & CPUINFO_LSE) && !access_has_faulted(insn->pc) &&
           d->b.kind != HIGH_BYTE && d->op != DO_NEG && d->op != DO_NOT &&
           d->op != DO_ADC && d->op != DO_SBB;
}

static void note_registers(InsnDetail *d)
{
    d->reads |= BIT(d->a.reg) | BIT(d->b.reg) | BIT(d->extra.reg);
    d->writes |= BIT(d->dst.reg);
    if (d->dst.size < MO_32) {
        d->reads |= BIT(d->dst.reg);
    }
    /* Bit 0 came from operands that are no register. */
    d->reads &= ~1;
    d->writes &= ~1;
}

static MemOp size_of_operation(DisasContext *s, const InsnDetail *d)
{
    if (d->op == DO_PUSH || d->op == DO_POP || d->op == DO_LEAVE) {
        return s->dflag == MO_16 ? MO_16 : MO_64;
    }
    return d->dst.kind ? d->dst.size : d->a.size;
}

static bool describe_integer(DisasContext *s, X86DecodedInsn *decode,
                             const Meaning *meaning, Insn *insn)
{
    InsnDetail *d = &insn->detail;

    d->op = meaning->op;
    d->flags_written = meaning->flags_written;
    d->sets_flags = meaning->flags_written;
    d->is_locked = s->prefix & PREFIX_LOCK;
    d->dst = describe_operand(s, &decode->op[0]);
    d->a = describe_operand(s, &decode->op[1]);
    d->b = describe_operand(s, &decode->op[2]);
    d->size = size_of_operation(s, d);
    d->immediate = sextract64(decode->immediate, 0, 8 << d->size);
    d->a.size = d->a.kind == IMMEDIATE ? d->size : d->a.size;
    d->b.size = d->b.kind == IMMEDIATE ? d->size : d->b.size;

    if ((d->dst.kind == MEMORY || d->a.kind == MEMORY || d->b.kind == MEMORY) &&
        !describe_address(s, decode, d)) {
        return false;
    }
    if (d->size < meaning->least_size || !describe_operation(s, decode, d)) {
        return false;
    }
    note_registers(d);
    return !d->is_locked || !(tb_cflags(s->base.tb) & CF_PARALLEL) ||
           can_be_atomic(insn);
}

/* A region leaves for the general case, which must then find TCG's code. */
static bool describe_string(DisasContext *s, const X86DecodedInsn *decode,
                            Insn *insn)
{
    InsnDetail *d = &insn->detail;

    d->op = decode->e.gen == gen_MOVS ? DO_MOVS : DO_STOS;
    d->size = decode->op[1].ot;
    d->repeats = s->prefix & (PREFIX_REPZ | PREFIX_REPNZ);
    d->writes = BIT(RDI) | (d->op == DO_MOVS) << RSI | d->repeats << RCX;
    d->reads = d->writes | BIT(RAX);
    d->may_fault = true;
    return s->aflag == MO_64 && s->override < 0 && insn->pc != s->base.tb->pc;
}

#include "target/i386/regions/aarch64/describe/vector.c.inc"

static bool describe_for_host(DisasContext *s, X86DecodedInsn *decode,
                              Insn *insn)
{
    unsigned units = BIT(decode->op[0].unit) | BIT(decode->op[1].unit) |
                     BIT(decode->op[2].unit);
    const Meaning *meaning;

    if (is_nop(decode) || decode->e.gen == gen_PAUSE) {
        return true;
    }
    if (units & BIT(X86_OP_SSE)) {
        return describe_vector(s, decode, &insn->detail);
    }
    if (units & ~(BIT(X86_OP_SKIP) | BIT(X86_OP_INT) | BIT(X86_OP_IMM))) {
        return false;
    }
    if (decode->e.gen == gen_MOVS || decode->e.gen == gen_STOS) {
        return describe_string(s, decode, insn);
    }
    meaning = meaning_of(decode->e.gen);
    return meaning && describe_integer(s, decode, meaning, insn);
}
