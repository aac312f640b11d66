/*
 * Translates x87's common instructions. Part of target/i386/tcg/translate.c.
 *
 * Moves are inline, and arithmetic calls light helpers. The state is QEMU's
 * throughout, so if a helper declines, QEMU's code does the whole instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "target/i386/x87/words.h"

#define HELPER_H "target/i386/x87/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

static void gen_x87(DisasContext *s, X86DecodedInsn *decode);

#define X87_FRACTION offsetof(CPUX86State, fpregs[0].d.low)
#define X87_EXPONENT offsetof(CPUX86State, fpregs[0].d.high)
#define X87_BYTES 10

/* An opcode, and the middle field of its ModRM byte. */
#define X87(opcode, field) ((opcode) << 3 | (field))

/* That field, in an arithmetic instruction. R reverses ST(0) and the other. */
enum { X87_ADD, X87_MUL, X87_SUB = 4, X87_SUBR, X87_DIV, X87_DIVR };

typedef struct X87Insn {
    DisasContext *s;
    X86DecodedInsn *decode;
    TCGLabel *declined;     /* made when it is first needed */
    TCGv_i64 value, high;
    TCGv_ptr top, other;
} X87Insn;

static void x87_decline_if(X87Insn *x, TCGCond cond, int64_t constant)
{
    x->declined = x->declined ?: gen_new_label();
    tcg_gen_brcondi_i64(cond, x->value, constant, x->declined);
}

static TCGv_ptr x87_words(X87Insn *x)
{
    TCGv_ptr words = temp_tcgv_ptr(tcgv_i64_temp(x->high));

    QEMU_BUILD_BUG_ON(offsetof(CPUX86State, fpuc) !=
                      offsetof(CPUX86State, fpus) +
                      offsetof(X87Words, control));
    tcg_gen_addi_ptr(words, tcg_env, offsetof(CPUX86State, fpus));
    return words;
}

/* The number of the register that is ST(@i). */
static void x87_number(TCGv_ptr to, int i)
{
    TCGv_i64 number = temp_tcgv_i64(tcgv_ptr_temp(to));

    tcg_gen_ld32u_i64(number, tcg_env, offsetof(CPUX86State, fpstt));
    if (i) {
        tcg_gen_addi_i64(number, number, i);
        tcg_gen_andi_i64(number, number, 7);
    }
}

/* A base from which the first register's offsets reach ST(@i). */
static void x87_base(TCGv_ptr to, int i)
{
    TCGv_i64 number = temp_tcgv_i64(tcgv_ptr_temp(to));

    x87_number(to, i);
    tcg_gen_shli_i64(number, number, ctz32(sizeof(FPReg)));
    tcg_gen_add_ptr(to, to, tcg_env);
}

static TCGv_ptr x87_address(TCGv_ptr to, int i)
{
    x87_base(to, i);
    tcg_gen_addi_ptr(to, to, X87_FRACTION);
    return to;
}

static void x87_set_top(X87Insn *x, int i)
{
    x87_number(x->top, i);
    tcg_gen_st32_i64(temp_tcgv_i64(tcgv_ptr_temp(x->top)), tcg_env,
                     offsetof(CPUX86State, fpstt));
}

static void x87_tag_top(X87Insn *x, bool is_empty)
{
    x87_number(x->top, 0);
    tcg_gen_add_ptr(x->top, x->top, tcg_env);
    tcg_gen_st8_i64(tcg_constant_i64(is_empty), x->top,
                    offsetof(CPUX86State, fptags));
}

/* Makes ST(-1) the top. */
static void x87_push(X87Insn *x)
{
    x87_set_top(x, -1);
    x87_tag_top(x, false);
}

static void x87_pop(X87Insn *x)
{
    x87_tag_top(x, true);
    x87_set_top(x, 1);
}

/* These move a register to and from x->value and x->high. */

static void x87_read(X87Insn *x, int i)
{
    x87_base(x->other, i);
    tcg_gen_ld_i64(x->value, x->other, X87_FRACTION);
    tcg_gen_ld16u_i64(x->high, x->other, X87_EXPONENT);
}

static void x87_write(X87Insn *x, int i)
{
    x87_base(x->top, i);
    tcg_gen_st_i64(x->value, x->top, X87_FRACTION);
    tcg_gen_st16_i64(x->high, x->top, X87_EXPONENT);
}

static void x87_exchange(X87Insn *x, int i)
{
    x87_base(x->top, 0);
    x87_base(x->other, i);
    tcg_gen_ld_i64(x->value, x->top, X87_FRACTION);
    tcg_gen_ld_i64(x->high, x->other, X87_FRACTION);
    tcg_gen_st_i64(x->value, x->other, X87_FRACTION);
    tcg_gen_st_i64(x->high, x->top, X87_FRACTION);
    tcg_gen_ld16u_i64(x->value, x->top, X87_EXPONENT);
    tcg_gen_ld16u_i64(x->high, x->other, X87_EXPONENT);
    tcg_gen_st16_i64(x->value, x->other, X87_EXPONENT);
    tcg_gen_st16_i64(x->high, x->top, X87_EXPONENT);
}

static void x87_change_sign(X87Insn *x, bool clears)
{
    x87_base(x->top, 0);
    tcg_gen_ld16u_i64(x->high, x->top, X87_EXPONENT);
    if (clears) {
        tcg_gen_andi_i64(x->high, x->high, 0x7fff);
    } else {
        tcg_gen_xori_i64(x->high, x->high, 0x8000);
    }
    tcg_gen_st16_i64(x->high, x->top, X87_EXPONENT);
}

static void x87_move_if(X87Insn *x, int field, bool is_negated, int i)
{
    static const uint8_t conditions[] = { JCC_B, JCC_Z, JCC_BE, JCC_P };
    TCGLabel *skip = gen_new_label();

    gen_jcc_noeob(x->s, conditions[field] << 1 | !is_negated, skip);
    x87_read(x, i);
    x87_write(x, 0);
    gen_set_label(skip);
}

static void x87_compare(X87Insn *x, int i)
{
    gen_update_cc_op(x->s);
    gen_helper_x87_compare(x->value, x87_address(x->top, 0),
                           x87_address(x->other, i));
    x87_decline_if(x, TCG_COND_LT, 0);
    /* QEMU's code for the other path tells the translator of this. */
    tcg_gen_mov_i64(cpu_cc_src, x->value);
    tcg_gen_movi_i32(cpu_cc_op, CC_OP_EFLAGS);
}

static bool x87_is_arithmetic(int field)
{
    return field <= X87_MUL || field >= X87_SUB;
}

/* Combines ST(0) with what x->other points to. */
static void x87_arithmetic(X87Insn *x, int field, TCGv_ptr result)
{
    bool is_reversed = field == X87_SUBR || field == X87_DIVR;

    x87_address(x->top, 0);
    (field == X87_ADD ? gen_helper_x87_add :
     field == X87_MUL ? gen_helper_x87_multiply :
     field < X87_DIV ? gen_helper_x87_subtract : gen_helper_x87_divide)(
        x->value, x87_words(x), result, is_reversed ? x->other : x->top,
        is_reversed ? x->top : x->other);
    x87_decline_if(x, TCG_COND_EQ, false);
}

static bool x87_with_register(X87Insn *x, int opcode, int field, int i)
{
    if ((opcode == 0xd8 || opcode == 0xdc || opcode == 0xde) &&
        x87_is_arithmetic(field)) {
        x87_address(x->other, i);
        x87_arithmetic(x, field, opcode == 0xd8 ? x->top : x->other);
        if (opcode == 0xde) {
            x87_pop(x);
        }
        return true;
    }
    switch (X87(opcode, field)) {
    case X87(0xd9, 0): /* fld */
        x87_read(x, i);
        x87_write(x, -1);
        x87_push(x);
        return true;
    case X87(0xd9, 1): /* fxch */
        x87_exchange(x, i);
        return true;
    case X87(0xd9, 4): /* fchs, fabs */
        if (i > 1) {
            return false;
        }
        x87_change_sign(x, i);
        return true;
    case X87(0xd9, 5): /* fld1, fldz */
        if (i != 0 && i != 6) {
            return false;
        }
        tcg_gen_movi_i64(x->value, i ? 0 : INT64_MIN);
        tcg_gen_movi_i64(x->high, i ? 0 : 0x3fff);
        x87_write(x, -1);
        x87_push(x);
        return true;
    case X87(0xda, 0) ... X87(0xda, 3): /* fcmov */
    case X87(0xdb, 0) ... X87(0xdb, 3):
        x87_move_if(x, field, opcode == 0xdb, i);
        return true;
    case X87(0xdb, 5) ... X87(0xdb, 6): /* fucomi, fcomi */
        x87_compare(x, i);
        return true;
    case X87(0xdf, 5) ... X87(0xdf, 6): /* fucomip, fcomip */
        x87_compare(x, i);
        x87_pop(x);
        return true;
    case X87(0xdd, 2) ... X87(0xdd, 3): /* fst, fstp */
        if (i) {
            x87_read(x, 0);
            x87_write(x, i);
        }
        if (field == 3) {
            x87_pop(x);
        }
        return true;
    default:
        return false;
    }
}

/* The state keeps the address of the last instruction, and of its operand. */
static void x87_note(X87Insn *x, int segment, intptr_t selector_field,
                     TCGv offset, intptr_t offset_field)
{
    tcg_gen_st_i64(offset, tcg_env, offset_field);
    tcg_gen_ld32u_i64(x->high, tcg_env,
                      offsetof(CPUX86State, segs[segment].selector));
    tcg_gen_st16_i64(x->high, tcg_env, selector_field);
}

/* Only an instruction with no segment base comes here. */
static TCGv x87_locate(X87Insn *x)
{
    return gen_lea_modrm_1(x->s, x->decode->mem, false);
}

static void x87_note_operand(X87Insn *x, TCGv address)
{
    x87_note(x, x->decode->mem.def_seg, offsetof(CPUX86State, fpds),
             address, offsetof(CPUX86State, fpdp));
}

static void x87_load(X87Insn *x, MemOp memop)
{
    TCGv address = x87_locate(x);

    tcg_gen_guest_load(x->value, (TCGAddress) { address }, memop);
    x87_note_operand(x, address);
}

/* Converts x->value, which has been loaded as @opcode says. */
static void x87_widen(X87Insn *x, int opcode, TCGv_ptr result)
{
    if (opcode & 2) {
        gen_helper_x87_from_integer(x->value, result, x->value);
    } else {
        (opcode & 4 ? gen_helper_x87_from_double : gen_helper_x87_from_float)(
            x->value, result, x->value);
        x87_decline_if(x, TCG_COND_EQ, false);
    }
}

static void x87_store_narrowed(X87Insn *x, MemOp size)
{
    TCGv address;

    (size == MO_64 ? gen_helper_x87_to_double : gen_helper_x87_to_float)(
        x->value, x87_words(x), x87_address(x->top, 0));
    x87_decline_if(x, TCG_COND_EQ, -1);
    address = x87_locate(x);
    tcg_gen_guest_store(x->value, (TCGAddress) { address }, size);
    x87_note_operand(x, address);
}

static void x87_load_extended(X87Insn *x)
{
    TCGv address = x87_locate(x);

    tcg_gen_guest_load(x->value, (TCGAddress) { address }, MO_64);
    tcg_gen_guest_load(x->high, (TCGAddress) { address, .displacement = 8 },
                       MO_UW);
    x87_write(x, -1);
    x87_note_operand(x, address);
}

static void x87_store_extended(X87Insn *x)
{
    TCGv address = x87_locate(x);

    /* A fault must not come between the two halves. */
    tcg_gen_andi_i64(x->value, address, ~TARGET_PAGE_MASK);
    x87_decline_if(x, TCG_COND_GTU, TARGET_PAGE_SIZE - X87_BYTES);
    x87_read(x, 0);
    tcg_gen_guest_store(x->value, (TCGAddress) { address }, MO_64);
    tcg_gen_guest_store(x->high, (TCGAddress) { address, .displacement = 8 },
                        MO_16);
    x87_note_operand(x, address);
}

static bool x87_with_memory(X87Insn *x, int opcode, int field)
{
    /* A float, a 32-bit integer, a double and a 16-bit integer. */
    static const MemOp memops[] = { MO_UL, MO_SL, MO_UQ, MO_SW };
    MemOp memop = memops[opcode >> 1 & 3];

    if (!(opcode & 1) && x87_is_arithmetic(field)) {
        x87_load(x, memop);
        tcg_gen_addi_ptr(x->other, tcg_env, offsetof(CPUX86State, ft0));
        x87_widen(x, opcode, x->other);
        tcg_gen_addi_ptr(x->other, tcg_env, offsetof(CPUX86State, ft0));
        x87_arithmetic(x, field, x->top);
        return true;
    }
    switch (X87(opcode, field)) {
    case X87(0xd9, 0): /* fld */
    case X87(0xdd, 0):
    case X87(0xdb, 0): /* fild */
    case X87(0xdf, 0):
    case X87(0xdf, 5):
        x87_load(x, field ? MO_UQ : memop);
        x87_widen(x, opcode, x87_address(x->top, -1));
        x87_push(x);
        return true;
    case X87(0xd9, 2) ... X87(0xd9, 3): /* fst, fstp */
    case X87(0xdd, 2) ... X87(0xdd, 3):
        x87_store_narrowed(x, memop);
        if (field == 3) {
            x87_pop(x);
        }
        return true;
    case X87(0xdb, 5): /* fld */
        x87_load_extended(x);
        x87_push(x);
        return true;
    case X87(0xdb, 7): /* fstp */
        x87_store_extended(x);
        x87_pop(x);
        return true;
    default:
        return false;
    }
}

/* Needs settled flags. Returns false if it has emitted nothing. */
static bool gen_short_x87(DisasContext *s, X86DecodedInsn *decode)
{
    X87Insn x = { s, decode };
    int field = s->modrm >> 3 & 7;
    bool is_short;

    if (decode->e.gen != gen_x87 || !technique_on(TECHNIQUE_X87) ||
        s->aflag != MO_64 || s->override >= 0 ||
        !(s->cpuid_features & CPUID_CMOV)) {
        return false;
    }
    x.value = tcg_temp_ebb_new_i64();
    x.high = tcg_temp_ebb_new_i64();
    x.top = tcg_temp_ebb_new_ptr();
    x.other = tcg_temp_ebb_new_ptr();
    is_short = s->modrm >> 6 == 3
               ? x87_with_register(&x, decode->b, field, s->modrm & 7)
               : x87_with_memory(&x, decode->b, field);
    if (is_short) {
        x87_note(&x, R_CS, offsetof(CPUX86State, fpcs),
                 eip_cur_tl(s), offsetof(CPUX86State, fpip));
    }
    tcg_temp_free_i64(x.value);
    tcg_temp_free_i64(x.high);
    tcg_temp_free_ptr(x.top);
    tcg_temp_free_ptr(x.other);

    if (x.declined) {
        TCGLabel *done = gen_new_label();

        tcg_gen_br(done);
        gen_set_label(x.declined);
        gen_x87(s, decode);
        gen_set_label(done);
    }
    return is_short;
}
