/*
 * Keeps alive what the guest's flags can be computed from
 *
 * An instruction that sets the flags only names the registers that hold its
 * operands. They are copied if they change while the flags are still observed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

static uint32_t registers_of(Flags flags)
{
    return (BIT(flags.a) | BIT(flags.b) | BIT(flags.c) | BIT(flags.part_reg)) &
           ~(BIT(UNUSED) | BIT(CONSTANT) | BIT(ZR));
}

Reg spare(Reg preferred)
{
    uint32_t free = SPARES & ~emitter.held &
                    ~(emitter.needed ? registers_of(now.flags) : 0);
    Reg reg = free & BIT(preferred) ? preferred : ctz32(free);

    assert(free);
    emitter.held |= BIT(reg);
    note_width(reg, 64);
    return reg;
}

void make_room(int spares)
{
    if (ctpop32(registers_of(now.flags)) + spares > ctpop32(SPARES)) {
        settle_flags();
    }
}

static void copy(Reg to, Reg from)
{
    if (from == NZCV) {
        put(MRS_NZCV | to);
    } else if (from != UNUSED) {
        mov(MO_64, to, from);
    }
}

void claim(Reg reg)
{
    Flags *flags = &now.flags;
    Reg to;

    if (!(registers_of(flags_for(*flags, emitter.needed)) & BIT(reg))) {
        return;
    }
    to = spare(flags->a == reg ? FLAGS_A : FLAGS_B);
    copy(to, reg);
    flags->a = flags->a == reg ? to : flags->a;
    flags->b = flags->b == reg ? to : flags->b;
    flags->c = flags->c == reg ? to : flags->c;
    flags->part_reg = flags->part_reg == reg ? to : flags->part_reg;
}

static void store_part(Flags flags)
{
    build_constant(T0, part_word(flags));
    for (int i = 0; i < 3; i++) {
        if (part_classes(flags.part) & BIT(i)) {
            access_at(STORE, MO_64, flags.part_reg, ENV,
                      ENV_OFFSET(cc_parts[i].value));
            access_at(STORE, MO_64, T0, ENV, ENV_OFFSET(cc_parts[i].kind));
        }
    }
}

/* Returns what the recipe must add to say that B is a constant. */
static uint32_t move_operands(Flags flags)
{
    Reg a = flags.a, b = flags.b;

    if (b == FLAGS_A && a != FLAGS_A) {
        b = a == FLAGS_B ? T0 : FLAGS_B;
        copy(b, FLAGS_A);
    }
    copy(FLAGS_A, a);
    if (b != CONSTANT) {
        copy(FLAGS_B, b);
    } else if (flags.constant >= 0 &&
               flags.constant < BIT(16 - R_RECIPE_IMMEDIATE_SHIFT)) {
        return R_RECIPE_B_IS_IMMEDIATE_MASK |
               flags.constant << R_RECIPE_IMMEDIATE_SHIFT;
    } else {
        build_constant(FLAGS_B, flags.constant);
    }
    return 0;
}

void settle_flags(void)
{
    Flags flags = now.flags;
    uint32_t recipe = part_classes(flags.part) << R_RECIPE_PARTS_SHIFT;

    if (!flags.word) {
        return;
    }
    if (flags.part) {
        store_part(flags);
    }
    if (flags.c) {
        access_at(STORE, MO_64, flags.c, ENV, ENV_OFFSET(cc_src2));
    }
    if (flags.op != CC_OP_DYNAMIC) {
        build_constant(RECIPE,
                       recipe | recipe_word(flags) | move_operands(flags));
    } else if (flags.part) {
        op_mask(ORR, MO_32, RECIPE, RECIPE, recipe);
    }
    note_width(FLAGS_A, 64);
    note_width(FLAGS_B, 64);
    now.flags = SETTLED_FLAGS;
}

void set_flags(Flags flags, Nzcv nzcv)
{
    now.flags = flags;
    now.nzcv = nzcv;
}

/* emit_insn() has seen to it that no older part is still needed. */
void set_part(PartKind kind, MemOp size, Reg reg, int bit)
{
    now.flags.part = kind;
    now.flags.part_size = size;
    now.flags.part_reg = reg;
    now.flags.bit = bit;
    now.nzcv = nzcv_for(now.nzcv, conditions_without(part_classes(kind)));
}
