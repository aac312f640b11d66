/*
 * Folds shifts and steps of pointers into the instructions next to them
 *
 * The value or the flags that are then never made must be overwritten before
 * anything can see them, and a fault sees everything.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/fuse.h"

#define MAX_LOOK_AHEAD 12

static bool sees_everything(const Insn *insn)
{
    return !insn || insn->flow != FLOW_NEXT || insn->detail.may_fault ||
           insn->detail.vector;
}

static bool flags_die_after(const Insn *insn, FlagClass classes)
{
    for (int i = 0; classes && i < MAX_LOOK_AHEAD; i++) {
        insn = next_in_block(insn);
        if (sees_everything(insn) || insn->detail.conditions_read) {
            return false;
        }
        classes &= ~insn->detail.flags_written;
    }
    return !classes;
}

static bool own_flags_die(const Insn *insn)
{
    return flags_die_after(insn, insn->detail.flags_written);
}

static bool register_dies_after(const Insn *insn, Reg reg)
{
    for (int i = 0; i < MAX_LOOK_AHEAD; i++) {
        const InsnDetail *d = &insn->detail;

        /* BSF and BSR may leave their result as it was. */
        if ((d->writes & BIT(reg)) && d->op != DO_BSF && d->op != DO_BSR) {
            return true;
        }
        insn = next_in_block(insn);
        if (sees_everything(insn) || (insn->detail.reads & BIT(reg))) {
            return false;
        }
    }
    return false;
}

/* The next instruction to use @registers, or to change @sources. */
static Insn *next_user(const Insn *from, uint32_t registers, uint32_t sources)
{
    Insn *insn = next_in_block(from);

    for (int i = 0; !sees_everything(insn) && i < MAX_DISTANCE; i++) {
        const InsnDetail *d = &insn->detail;

        if (((d->reads | d->writes) & registers) || (d->writes & sources)) {
            return insn;
        }
        insn = next_in_block(insn);
    }
    return NULL;
}

static bool is_register(const Operand *operand, Reg reg)
{
    return operand->kind == REGISTER && operand->reg == reg;
}

static bool shifts_by_constant(const InsnDetail *d)
{
    return d->op >= DO_SHL && d->op <= DO_ROR && is_whole_register(&d->dst) &&
           d->a.kind == REGISTER && d->b.kind == IMMEDIATE;
}

static bool take_shifted_operand(Insn *user, const InsnDetail *shift)
{
    static const Shift kinds[] = { LSL, LSR, ASR, ROR, ROR };
    InsnDetail *d = &user->detail;
    Shift kind = kinds[shift->op - DO_SHL];
    bool is_logic = d->op >= DO_AND && d->op <= DO_XOR;
    bool swaps = is_register(&d->a, shift->dst.reg);
    int count = shift->op == DO_ROL ? bits_of(d->size) - shift->immediate
                                    : shift->immediate;

    if (d->size != shift->size || d->shift || !is_whole_register(&d->dst) ||
        d->b.kind != REGISTER || swaps == is_register(&d->b, shift->dst.reg) ||
        !(is_logic || (kind != ROR && own_flags_die(user) &&
                       (d->op == DO_ADD || (d->op == DO_SUB && !swaps))))) {
        return false;
    }
    d->a = swaps ? d->b : d->a;
    d->b = shift->a;
    d->shift = kind << 22 | count << 10;
    return true;
}

static bool is_extension(const InsnDetail *d)
{
    return (d->op == DO_MOV || d->op == DO_MOV_SIGNED) &&
           is_whole_register(&d->dst) && d->a.kind == REGISTER &&
           d->a.size < MO_64;
}

/* How many low bits of a the instruction keeps, if that is all that it does. */
static int bits_kept(const InsnDetail *d)
{
    if (d->op == DO_AND && is_whole_register(&d->dst) &&
        d->b.kind == IMMEDIATE && d->immediate > 0 &&
        is_power_of_2(d->immediate + 1)) {
        return ctz64(d->immediate + 1);
    }
    return d->op == DO_MOV && is_extension(d) ? bits_of(d->a.size) : 0;
}

static void make_field(InsnDetail *d, const InsnDetail *first, int from, int to,
                       int bits)
{
    d->op = first->op == DO_MOV_SIGNED ? DO_SIGNED_FIELD : DO_FIELD;
    d->a = first->a;
    d->field.from = from;
    d->field.to = to;
    d->field.bits = bits;
}

static bool take_field(Insn *user, const InsnDetail *first)
{
    InsnDetail *d = &user->detail;

    if (!is_register(&d->a, first->dst.reg)) {
        return false;
    }
    if (first->op == DO_SHR && bits_kept(d)) {
        make_field(d, first, first->immediate, 0,
                   MIN(bits_kept(d), bits_of(first->size) - first->immediate));
    } else if (is_extension(first) && d->op == DO_SHL &&
               shifts_by_constant(d) &&
               (first->op == DO_MOV || d->size <= first->size) &&
               d->immediate + bits_of(first->a.size) <= bits_of(d->size) &&
               own_flags_die(user)) {
        make_field(d, first, 0, d->immediate, bits_of(first->a.size));
    } else {
        return false;
    }
    return true;
}

static void fold_value(Insn *insn)
{
    InsnDetail *d = &insn->detail;
    Insn *user = next_user(insn, d->writes, d->reads);

    if (user && own_flags_die(insn) && register_dies_after(user, d->dst.reg) &&
        (take_field(user, d) ||
         (shifts_by_constant(d) && take_shifted_operand(user, d)))) {
        user->detail.reads |= d->reads;
        remove_insn(d);
    }
}

/* What the instruction adds to @reg, if an access can do that. */
static int step_of(const Insn *insn, Reg reg)
{
    const InsnDetail *d = &insn->detail;
    int64_t step = d->op == DO_SUB ? -d->immediate : d->immediate;

    return (d->op == DO_ADD || d->op == DO_SUB) && d->size == MO_64 &&
           is_register(&d->dst, reg) && is_register(&d->a, reg) &&
           d->b.kind == IMMEDIATE && step == sextract64(step, 0, 9) ? step : 0;
}

/* The base of the instruction's one plain access, if it has no other use. */
static Reg sole_base(const InsnDetail *d)
{
    Reg base = d->address.base;

    return base && d->may_fault &&
           (d->op == DO_MOV || d->op == DO_MOV_SIGNED ||
            (d->op >= DO_CMOV && d->dst.kind != MEMORY)) &&
           !d->step && !d->address.index &&
           !d->address.segment && d->dst.reg != base && d->a.reg != base &&
           d->b.reg != base && d->extra.reg != base ? base : UNUSED;
}

static void take_step(InsnDetail *d, int step, int64_t displacement)
{
    d->step = step;
    d->address.displacement = displacement;
    d->writes |= BIT(d->address.base);
}

static void fold_step(Insn *insn)
{
    InsnDetail *d = &insn->detail;
    Insn *other = next_in_block(insn);
    Reg base = d->dst.reg;
    int step = step_of(insn, base);
    int64_t displacement = other ? other->detail.address.displacement : 0;

    if (step && other && sole_base(&other->detail) == base &&
        (!displacement || displacement == -step) &&
        !other->detail.conditions_read &&
        flags_die_after(other, ALL_CLASSES & ~other->detail.flags_written)) {
        take_step(&other->detail, step, displacement + step);
        absorb(insn, other);
        return;
    }
    base = d->may_fault ? sole_base(d) : UNUSED;
    other = base ? next_user(insn, BIT(base), 0) : NULL;
    step = other ? step_of(other, base) : 0;
    displacement = d->address.displacement;
    if (step && (!displacement || displacement == step) &&
        own_flags_die(other)) {
        take_step(d, step, displacement);
        remove_insn(&other->detail);
    }
}

void fold_insns(Region *region)
{
    for (int i = 0; i < region->count; i++) {
        Insn *insn = region->insns[i];

        if (shifts_by_constant(&insn->detail) || is_extension(&insn->detail)) {
            fold_value(insn);
        } else if (!(region->tb->cflags & CF_PARALLEL)) {
            fold_step(insn);
        }
    }
}
