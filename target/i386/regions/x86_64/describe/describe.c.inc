/*
 * Describes a decoded instruction for the code generator
 *
 * QEMU's decoder has found it valid for the guest's CPU model, and knows which
 * of its fields are general registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/regions.h"
#include "tcg/ops.h"
#include "tcg/x86_64/conventions.h"

/* Compare the maps in Intel's manual. Vector instructions are left out. */
static bool is_plain_integer(Opcode op)
{
    switch (op & (OP_MAP | 0xff)) {
    case 0x00 ... 0x3d:                     /* arithmetic */
    case 0x63: case 0x69: case 0x6b:        /* MOVSXD, IMUL */
    case 0x80 ... 0x8b: case 0x8d:          /* arithmetic, XCHG, MOV, LEA */
    case 0x90 ... 0x99:                     /* XCHG, PAUSE, CBW, CWD */
    case 0xa0 ... 0xbf:                     /* MOV, TEST, strings */
    case 0xc0: case 0xc1: case 0xd0 ... 0xd3:
    case 0xc6: case 0xc7:
    case 0xf5 ... 0xf9: case 0xfc: case 0xfd:
    case OP_0F | 0x40 ... OP_0F | 0x4f:     /* CMOVcc */
    case OP_0F | 0x90 ... OP_0F | 0x9f:     /* SETcc */
    case OP_0F | 0xa3 ... OP_0F | 0xa5:     /* BT, SHLD */
    case OP_0F | 0xab ... OP_0F | 0xad:     /* BTS, SHRD */
    case OP_0F | 0xaf ... OP_0F | 0xb1:     /* IMUL, CMPXCHG */
    case OP_0F | 0xb3:                      /* BTR */
    case OP_0F | 0xb6 ... OP_0F | 0xb8:     /* MOVZX, POPCNT */
    case OP_0F | 0xba ... OP_0F | 0xc1:     /* bits, MOVSX, XADD */
    case OP_0F | 0xc3:                      /* MOVNTI */
    case OP_0F | 0xc8 ... OP_0F | 0xcf:     /* BSWAP */
    case OP_0F38 | 0xf0 ... OP_0F38 | 0xf7: /* MOVBE, CRC32, BMI, ADX */
    case OP_0F3A | 0xf0:                    /* RORX */
        return true;
    default:
        return false;
    }
}

static bool host_has_feature(DisasContext *s, X86CPUIDFeature feature)
{
    switch (feature) {
    case X86_FEAT_ADX:
        return region_features & HOST_HAS_ADX;
    case X86_FEAT_AES:
        return region_features & (s->vex_l ? HOST_HAS_VAES : HOST_HAS_AES);
    case X86_FEAT_PCLMULQDQ:
        return region_features & HOST_HAS_PCLMUL;
    case X86_FEAT_SHA_NI:
        return region_features & HOST_HAS_SHA;
    case X86_FEAT_SSE4A:
    case X86_FEAT_3DNOW:
        return false;
    default:
        return true;
    }
}

static bool is_legacy_prefix(uint8_t byte)
{
    return (byte & 0xe7) == 0x26 || (byte & 0xfc) == 0x64 || byte == 0xf0 ||
           (byte & 0xfe) == 0xf2;
}

static Opcode prefixes_of(DisasContext *s)
{
    return (s->prefix & PREFIX_DATA ? OP_66 : 0) |
           (s->prefix & PREFIX_ADR ? OP_67 : 0) |
           (s->prefix & PREFIX_REPNZ ? OP_F2 : 0) |
           (s->prefix & PREFIX_REPZ ? OP_F3 : 0) |
           (s->prefix & PREFIX_LOCK ? OP_LOCK : 0) |
           (s->prefix & PREFIX_REX ? OP_REX : 0) |
           (s->prefix & PREFIX_VEX ? OP_VEX : 0) |
           (s->vex_w ? OP_W : 0) | (s->vex_l ? OP_VEX_L : 0);
}

/* Reads what the decoder does not keep. Refuses a REX that has no effect. */
static bool read_encoding(DisasContext *s, const Insn *insn, Encoding *e)
{
    const uint8_t *p = g2h_untagged(insn->pc), *end = p + insn->length;

    while (is_legacy_prefix(*p)) {
        p++;
    }
    p += (*p & 0xf0) == 0x40;
    if (is_legacy_prefix(*p) || (*p & 0xf0) == 0x40) {
        return false;
    }
    e->op = prefixes_of(s);
    if (s->prefix & PREFIX_VEX) {
        e->op |= *p == 0xc5 ? OP_0F : (p[1] & 3) * OP_0F;
        p += *p == 0xc5 ? 2 : 3;
    } else if (*p == 0x0f) {
        e->op |= p[1] == 0x38 ? OP_0F38 : p[1] == 0x3a ? OP_0F3A : OP_0F;
        p += (e->op & OP_MAP) == OP_0F ? 1 : 2;
    }
    e->op |= *p++;
    if (s->has_modrm) {
        e->form = FORM_MODRM;
        e->fields[FIELD_REG] = (*p >> 3 & 7) | REX_R(s);
        e->fields[FIELD_RM] = (*p & 7) | REX_B(s);
        p += modrm_length(p);
    }
    e->fields[FIELD_VVVV] = s->vex_v;
    /* Another thread may have changed the bytes. */
    if ((size_t)(end - p) > sizeof(e->immediate)) {
        return false;
    }
    e->immediate_size = end - p;
    memcpy(&e->immediate, p, end - p);
    return true;
}

static bool describe_memory(DisasContext *s, X86DecodedInsn *decode,
                            Encoding *e)
{
    AddressParts parts = decode->mem;
    bool is_lea = decode->e.gen == gen_LEA;

    e->has_memory = true;
    e->may_fault = !is_lea;
    e->memory = (Operand) {
        parts.disp, MAX(parts.base, NO_REG), parts.index, parts.scale
    };
    e->address = parts.disp;
    e->segment = s->override < 0 || is_lea ? 0 : s->override;
    e->has_vector_index = decode->e.vex_class == 12;
    if (!s->has_modrm) {
        /* MOV with a 64-bit address becomes the usual one, of RAX. */
        e->op = (e->op & ~0xff) | (0x88 + ((e->op & 3) ^ 2));
        e->form = FORM_MODRM;
        e->immediate_size = 0;
    }
    return s->aflag == MO_64 || (!e->segment && parts.base >= 0);
}

static void describe_register(DisasContext *s, X86DecodedOp *op, X86OpType type,
                              int access, Encoding *e)
{
    Field field = type == X86_TYPE_B ? FIELD_VVVV :
                  type == X86_TYPE_G || type == X86_TYPE_LoBits ? FIELD_REG :
                  type == X86_TYPE_E || type == X86_TYPE_R ? FIELD_RM :
                  FIELD_COUNT;

    if (field == FIELD_COUNT || op->has_ea) {
        return;
    }
    if (type == X86_TYPE_LoBits) {
        e->form = FORM_IN_OPCODE;
        e->op &= ~7;
        e->fields[field] = op->n;
    }
    if (op->ot == MO_8 && byte_reg_is_xH(s, op->n)) {
        e->has_high_byte = true;
    } else {
        /* A narrow result leaves the rest of its register. */
        e->access[field] |= access | (op->ot < MO_32 ? READS : 0);
    }
}

static void describe_registers(DisasContext *s, X86DecodedInsn *decode,
                               Encoding *e)
{
    X86GenFunc gen = decode->e.gen;
    X86OpType types[] = { decode->e.op0, decode->e.op1, decode->e.op2 };
    bool swaps = gen == gen_XCHG || gen == gen_XADD;

    for (int i = 0; i < ARRAY_SIZE(types); i++) {
        describe_register(s, &decode->op[i],
                          types[types[i] == X86_TYPE_2op ? 0 : i],
                          swaps ? READS | WRITES : i ? READS : WRITES, e);
    }
    if (gen == gen_MULX) {
        e->access[FIELD_VVVV] = WRITES;
    }
    /* Make the source the field that can be memory. */
    if (!e->has_memory && !(e->op & (OP_MAP | 2)) &&
        (((uint8_t)e->op & 0xc4) == 0 || ((uint8_t)e->op & 0xfc) == 0x88)) {
        Encoding old = *e;

        e->op |= 2;
        for (Field f = FIELD_REG; f <= FIELD_RM; f++) {
            e->fields[f] = old.fields[FIELD_RM - f];
            e->access[f] = old.access[FIELD_RM - f];
        }
    }
    e->rm_may_be_memory = e->access[FIELD_RM] == READS && gen != gen_BT;
}

static bool has_unit(X86DecodedInsn *decode, X86OpUnit unit)
{
    return decode->op[0].unit == unit || decode->op[1].unit == unit ||
           decode->op[2].unit == unit;
}

static bool describe_x87(DisasContext *s, InsnDetail *d)
{
    int group = (d->encoding.op & 7) << 4 | (s->modrm >> 3 & 7);
    bool is_control = d->encoding.has_memory ? group == 0x57
                                             : group == 0x34 || group == 0x74;

    d->kind = is_control ? KIND_COPY : KIND_X87;
    d->units = UNIT_X87;
    d->encoding.may_fault = true;
    if (!d->encoding.has_memory) {
        /* FNINIT changes the control word, of which env keeps a copy. */
        return (s->cpuid_features & CPUID_CMOV) &&
               (group != 0x34 || s->modrm == 0xe2);
    }
    switch (group) {
    case 0x15:
        d->kind = KIND_FLDCW;
        return true;
    case 0x17:
        d->kind = KIND_FNSTCW;
        d->units = 0;
        return true;
    case 0x14: case 0x16: case 0x54: case 0x56:
        /* The environment would show the host's instruction pointer. */
        return false;
    default:
        return true;
    }
}

static bool describe_vector(DisasContext *s, X86DecodedInsn *decode,
                            InsnDetail *d)
{
    if (has_unit(decode, X86_OP_MMX) || decode->e.gen == gen_EMMS) {
        d->units |= UNIT_X87;
    }
    if (s->flags & HF_SSE_TRAPS_MASK) {
        d->units |= UNIT_MXCSR;
    }
    d->encoding.may_fault = true;
    return decode->e.gen != gen_MASKMOV || s->override < 0;
}

static bool is_prefetch(const Encoding *e)
{
    Opcode op = e->op & ~(OP_REX | OP_W);

    return e->has_memory && e->fields[FIELD_REG] < 4 &&
           (op == (OP_0F | 0x18) || op == (OP_0F | 0x0d));
}

static bool describe_kind(DisasContext *s, X86DecodedInsn *decode, Insn *insn)
{
    X86GenFunc gen = decode->e.gen;
    InsnDetail *d = &insn->detail;
    Encoding *e = &d->encoding;

    if (is_nop(decode)) {
        d->kind = is_prefetch(e) ? KIND_COPY : KIND_NOP;
        return true;
    }
    if (gen == gen_PUSH || gen == gen_POP || gen == gen_LEAVE) {
        d->kind = gen == gen_PUSH ? KIND_PUSH :
                  gen == gen_POP ? KIND_POP : KIND_LEAVE;
        e->immediate = decode->immediate;
        return s->dflag != MO_16 && !has_unit(decode, X86_OP_SEG) &&
               !(gen == gen_POP && (e->has_memory ? e->memory.base
                                                  : decode->op[0].n) == R_ESP);
    }
    if (gen == gen_JCXZ || gen == gen_LOOP) {
        insn->flow = FLOW_BRANCH;
        return s->dflag != MO_16;
    }
    if (gen == gen_x87) {
        return describe_x87(s, d);
    }
    if (gen == gen_WAIT) {
        d->units = UNIT_X87;
        e->may_fault = true;
        return true;
    }
    if (gen == gen_LDMXCSR || gen == gen_STMXCSR) {
        d->kind = gen == gen_LDMXCSR ? KIND_LDMXCSR : KIND_COPY;
        d->units = UNIT_MXCSR;
        return true;
    }
    if (has_unit(decode, X86_OP_SSE) || has_unit(decode, X86_OP_MMX) ||
        gen == gen_VZEROUPPER || gen == gen_VZEROALL || gen == gen_EMMS) {
        return describe_vector(s, decode, d);
    }
    if (gen == gen_MOVS || gen == gen_STOS || gen == gen_LODS ||
        gen == gen_CMPS || gen == gen_SCAS) {
        e->may_fault = true;
        return s->override < 0;
    }
    if (gen == gen_LAHF || gen == gen_SAHF) {
        return s->cpuid_ext3_features & CPUID_EXT3_LAHF_LM;
    }
    if (gen == gen_BSF || gen == gen_BSR) {
        /* The guest's CPU lacks TZCNT and LZCNT, if they have this prefix. */
        e->op &= ~OP_F3;
    }
    e->may_fault |= gen == gen_DIV || gen == gen_IDIV;
    return is_plain_integer(e->op) || gen == gen_INC || gen == gen_DEC ||
           gen == gen_CMPXCHG8B || gen == gen_CMPXCHG16B ||
           gen == gen_LFENCE || gen == gen_SFENCE || gen == gen_MFENCE;
}

static bool describe_for_host(DisasContext *s, X86DecodedInsn *decode,
                              Insn *insn)
{
    Encoding *e = &insn->detail.encoding;

    if (!host_has_feature(s, decode->e.cpuid) || !read_encoding(s, insn, e) ||
        ((s->prefix & PREFIX_LOCK) && (s->prefix & PREFIX_REP_ANY))) {
        return false;
    }
    if ((decode->op[0].has_ea || decode->op[1].has_ea ||
         decode->op[2].has_ea) && !describe_memory(s, decode, e)) {
        return false;
    }
    describe_registers(s, decode, e);
    for (Field f = FIELD_REG; f <= FIELD_RM; f++) {
        if (e->has_high_byte && e->access[f] && e->fields[f] == R_ESP) {
            return false;
        }
    }
    return insn->flow != FLOW_NEXT || describe_kind(s, decode, insn);
}
