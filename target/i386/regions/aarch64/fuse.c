/*
 * Finds pairs of instructions that one host instruction can do
 *
 * The second takes over the work of the first. If it faults, TCG runs both
 * again, and the guest sees the fault from there.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/fuse.h"

void absorb(Insn *first, Insn *second)
{
    InsnDetail *d = &second->detail;

    d->reads |= first->detail.reads;
    d->writes |= first->detail.writes;
    d->fused_count = first->detail.fused_count + 1;
    d->fused_length = second->pc - first_pc(first);
    remove_insn(&first->detail);
}

static void rename_source(Operand *operand, Reg from, Reg to)
{
    if (operand->kind == REGISTER && operand->reg == from) {
        operand->reg = to;
    }
}

static bool overwrites_copy(const InsnDetail *d, const Operand *copy)
{
    const Operand *result = d->op == DO_MUL_WIDE || d->op == DO_IMUL_WIDE
                            ? &d->extra : d->op >= DO_CMOV ? &d->dst : NULL;

    return result && is_whole_register(result) &&
           result->reg == copy->reg && result->size <= copy->size &&
           d->b.size <= copy->size && d->b.kind != HIGH_BYTE &&
           d->address.base != copy->reg && d->address.index != copy->reg;
}

/* x86 copies a register before it changes it. AArch64 has three operands. */
static void fuse_copy(Insn *first)
{
    Operand copy = first->detail.dst;
    Reg source = first->detail.a.reg;
    Insn *insn = next_in_block(first);

    for (int i = 0; insn && i < MAX_DISTANCE; i++, insn = next_in_block(insn)) {
        InsnDetail *d = &insn->detail;

        if (overwrites_copy(d, &copy) && (!i || !d->may_fault)) {
            rename_source(&d->a, copy.reg, source);
            rename_source(&d->b, copy.reg, source);
            if (d->op >= DO_CMOV) {
                rename_source(&d->extra, copy.reg, source);
            }
            d->reads |= BIT(source);
            if (d->may_fault) {
                absorb(first, insn);
            } else {
                remove_insn(&first->detail);
            }
            return;
        }
        if (d->may_fault || d->vector || (d->reads & BIT(copy.reg)) ||
            (d->writes & (BIT(copy.reg) | BIT(source)))) {
            return;
        }
    }
}

static bool is_plain_register(const Operand *operand)
{
    return operand->kind == REGISTER && operand->reg != RSP;
}

static bool is_whole_move(const InsnDetail *d, OperandKind to, OperandKind from)
{
    return d->op == DO_MOV && d->size >= MO_32 && d->a.size == d->size &&
           d->dst.kind == to && d->a.kind == from;
}

/* Returns 1 if @second's operand lies just above @first's, or -1 if below. */
static int adjacency(const InsnDetail *first, const InsnDetail *second)
{
    const Address *a = &first->address, *b = &second->address;
    int64_t low = MIN(a->displacement, b->displacement);
    int64_t distance = b->displacement - a->displacement;

    if (first->size != second->size || !a->base || a->base != b->base ||
        a->index != b->index || a->scale != b->scale || a->segment ||
        b->segment || uabs64(distance) != BIT(first->size) ||
        low != sextract64(low, first->size, 7) * BIT(first->size)) {
        return 0;
    }
    return distance > 0 ? 1 : -1;
}

static bool make_pair(InsnDetail *first, InsnDetail *second)
{
    bool loads = is_whole_move(first, REGISTER, MEMORY) &&
                 is_whole_move(second, REGISTER, MEMORY) &&
                 !(first->writes & (second->reads | second->writes));
    bool stores = is_whole_move(first, MEMORY, REGISTER) &&
                  is_whole_move(second, MEMORY, REGISTER);
    int order = loads || stores ? adjacency(first, second) : 0;
    Operand one = loads ? first->dst : first->a;
    Operand two = loads ? second->dst : second->a;

    /* A pair that faults may have loaded one register, but never its base. */
    if (!order || (second->writes & second->reads)) {
        return false;
    }
    second->op = loads ? DO_LOAD_PAIR : DO_STORE_PAIR;
    second->a = order > 0 ? one : two;
    second->b = order > 0 ? two : one;
    second->address = order > 0 ? first->address : second->address;
    return true;
}

static void fuse_adjacent(Insn *first, Insn *second, bool may_reorder)
{
    InsnDetail *a = &first->detail, *b = &second->detail;

    if (a->op == DO_PUSH && b->op == DO_PUSH && !a->b.kind &&
        is_plain_register(&a->a) && is_plain_register(&b->a)) {
        b->b = a->a;
    } else if (a->op == DO_POP && b->op == DO_POP && !a->extra.kind &&
               a->dst.reg != b->dst.reg) {
        b->extra = a->dst;
    } else if (a->op == DO_SETCC && a->dst.kind == REGISTER &&
               b->op == DO_MOV && is_whole_register(&b->dst) &&
               b->a.kind == REGISTER && b->a.size == MO_8 &&
               b->a.reg == a->dst.reg && b->dst.reg == a->dst.reg) {
        a->dst = b->dst;
        remove_insn(b);
        return;
    } else if (!may_reorder || !make_pair(a, b)) {
        return;
    }
    absorb(first, second);
}

void fuse_insns(Region *region)
{
    bool may_reorder = !(region->tb->cflags & CF_PARALLEL);

    for (int i = 0; i < region->count; i++) {
        Insn *insn = region->insns[i];

        if (is_whole_move(&insn->detail, REGISTER, REGISTER)) {
            fuse_copy(insn);
        } else if (next_in_block(insn)) {
            fuse_adjacent(insn, insn->next, may_reorder);
        }
    }
}
