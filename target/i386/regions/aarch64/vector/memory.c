/*
 * Vector loads and stores: their alignment, and their order
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "target/i386/regions/aarch64/vector/run.h"

#define INS_HIGH_FROM_GPR 0x4e181c00
#define UMOV_HIGH 0x4e183c00

/* An entry of Facts.aligned. */
typedef union Aligned {
    uint32_t word;
    struct {
        uint32_t base:5, index:5, scale:2, displacement:5;
        uint32_t alignment:6;
    };
} Aligned;

void forget_alignment(Reg reg)
{
    const InsnDetail *d = &emitter.insn->detail;
    bool steps = (d->op == DO_ADD || d->op == DO_SUB) &&
                 d->a.reg == reg && d->b.kind == IMMEDIATE;

    for (int i = 0; i < ARRAY_SIZE(now.facts.aligned); i++) {
        Aligned entry = { now.facts.aligned[i] };
        int weight = (entry.base == reg) +
            ((entry.index == reg) << entry.scale);

        if (weight && (!steps || d->immediate * weight % entry.alignment)) {
            now.facts.aligned[i] = 0;
        }
    }
}

/* Returns true if that was known already. */
static bool note_aligned(const Address *address, int alignment)
{
    Aligned entry = { .base = address->base, .index = address->index,
                      .scale = address->scale,
                      .displacement = address->displacement,
                      .alignment = alignment };
    uint32_t *slot = NULL;

    for (int i = ARRAY_SIZE(now.facts.aligned) - 1; i >= 0; i--) {
        if (now.facts.aligned[i] == entry.word) {
            return true;
        }
        slot = now.facts.aligned[i] ? slot : &now.facts.aligned[i];
    }
    if (slot) {
        *slot = entry.word;
    }
    return false;
}

/* TCG raises the fault. */
static void check_alignment(const InsnDetail *d)
{
    Address address = d->address;
    int alignment = d->vector->alignment;
    Reg low_bits;

    address.displacement &= alignment ? alignment - 1 : 0;
    if (!alignment ||
        (!address.segment && !address.base && !address.index &&
         !address.displacement) ||
        (!address.segment && address.base &&
         note_aligned(&address, alignment))) {
        return;
    }
    low_bits = locate(&address, MO_8, NO_OFFSET).base;
    op_mask(AND, MO_32, T0, low_bits, alignment - 1);
    put_to(CBZ | IF_NOT_ZERO | T0,
           replay_from(emitter.first_pc, emitter.replay_count ?: 1));
}

static bool is_constant(const Address *address)
{
    return !address->base && !address->index && !address->segment &&
           (page_get_flags(address->displacement) &
            (PAGE_READ | PAGE_WRITE_ORG)) == PAGE_READ;
}

static void access_lane(uint32_t kind, MemOp size, Reg reg, int lane)
{
    Address address = emitter.insn->detail.address;
    Place place;

    address.displacement += lane * sizeof(XMMReg);
    place = locate(&address, size, ANY_MODE);
    may_fault();
    access_place(kind | OF_VECTOR, size, reg, place);
}

static void access_both_lanes(uint32_t kind, Reg low, Reg high)
{
    Place place = locate(&emitter.insn->detail.address, MO_128, PAIR_OFFSET);

    may_fault();
    access_pair(kind | OF_VECTOR, MO_128, low, high, place.base, place.offset,
                AT_OFFSET);
}

/* The pair is one access if the store succeeds, so a load writes it back. */
static void access_exclusively(uint32_t kind, Reg base)
{
    Reg failed = base == ADDRESS ? SUM : ADDRESS;
    Label *again = new_label();

    if (failed == SUM) {
        define(SUM, 64);
    }
    place_label(again);
    put(LDXP | base << 5 | (kind == LOAD ? T1 << 10 | T0 : failed << 10 | ZR));
    put(STXP | failed << 16 | T1 << 10 | base << 5 | T0);
    put_to(CBZ | IF_NOT_ZERO | failed, again);
}

static Place locate_pair(const InsnDetail *d)
{
    return locate(&d->address, MO_64,
                  d->vector->is_exclusive ? NO_OFFSET : PAIR_OFFSET);
}

/* Moves T0 and T1. With FEAT_LSE2 a pair of general registers is one access. */
static void access_atomically(uint32_t kind, Place place)
{
    may_fault();
    if (emitter.insn->detail.vector->is_exclusive) {
        access_exclusively(kind, place.base);
    } else {
        access_pair(kind, MO_64, T0, T1, place.base, place.offset, AT_OFFSET);
    }
}

void load_both_lanes(Reg low, Reg high)
{
    const InsnDetail *d = &emitter.insn->detail;

    check_alignment(d);
    access_both_lanes(LOAD, low, high);
    if (must_order() && !is_constant(&d->address)) {
        put(DMB_ISHLD);
    }
}

void load_lane(Reg to, MemOp size, int lane)
{
    const InsnDetail *d = &emitter.insn->detail;
    bool is_ordered = must_order() && !is_constant(&d->address);

    if (lane == (size == MO_256)) {
        check_alignment(d);
    }
    if (is_ordered && size < MO_128) {
        load(T0, size, MO_64);
        move_to_vector(size, to, T0);
        return;
    }
    if (d->vector->is_atomic && !is_constant(&d->address)) {
        access_atomically(LOAD, locate_pair(d));
        move_to_vector(MO_64, to, T0);
        op(INS_HIGH_FROM_GPR, MO_32, to, T1, 0);
    } else {
        access_lane(LOAD, MIN(size, MO_128), to, lane);
    }
    if (is_ordered && !lane) {
        put(DMB_ISHLD);
    }
}

void store_lanes(MemOp size, Reg low, Reg high)
{
    const InsnDetail *d = &emitter.insn->detail;

    check_alignment(d);
    if (must_order() && size < MO_128) {
        move_from_vector(size, T0, low);
        store(T0, size);
        return;
    }
    if (must_order()) {
        put(DMB_ISHST);
    }
    if (d->vector->is_atomic) {
        Place place = locate_pair(d);

        move_from_vector(MO_64, T0, low);
        op(UMOV_HIGH, MO_32, T1, low, 0);
        access_atomically(STORE, place);
        return;
    }
    if (size == MO_256) {
        access_both_lanes(STORE, low, high);
    } else {
        access_lane(STORE, size, low, 0);
    }
}
