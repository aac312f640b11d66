/*
 * Addresses, and loads and stores in x86's order. See docs/translation.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "host/cpuinfo.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

#define LDAPR 0x38bfc000
#define STLR 0x089ffc00
#define LDAPUR_OR_STLUR 0x19000000

/* The instructions whose ordered, atomic or exclusive access has faulted. */
static GHashTable *faulted;

void note_access_fault(vaddr pc)
{
    faulted = faulted ?: g_hash_table_new(NULL, NULL);
    g_hash_table_add(faulted, (void *)pc);
}

bool access_has_faulted(vaddr pc)
{
    return faulted && g_hash_table_contains(faulted, (void *)pc);
}

static bool fits_short(MemOp size, int64_t offset)
{
    return offset == sextract64(offset, 0, 9);
}

static bool fits_pair(MemOp size, int64_t offset)
{
    return offset == sextract64(offset, size, 7) * BIT(size);
}

static bool fits_none(MemOp size, int64_t offset)
{
    return !offset;
}

static Reg add_index(Reg base, const Address *address)
{
    Facts *facts = &now.facts;

    if (base != address->base) {
        op_shifted(ADD, MO_64, ADDRESS, base, address->index, LSL,
                   address->scale);
        return ADDRESS;
    }
    if (facts->sum.base != base || facts->sum.index != address->index ||
        facts->sum.scale != address->scale) {
        op_shifted(ADD, MO_64, SUM, base, address->index, LSL, address->scale);
        facts->sum.base = base;
        facts->sum.index = address->index;
        facts->sum.scale = address->scale;
    }
    return SUM;
}

Place locate(const Address *address, MemOp size, Reach reach)
{
    static bool (*const fits[])(MemOp, int64_t) = {
        [ANY_MODE] = offset_fits, [SHORT_OFFSET] = fits_short,
        [PAIR_OFFSET] = fits_pair, [NO_OFFSET] = fits_none,
    };
    Place place = { address->base, .offset = address->displacement };

    if (address->segment) {
        access_at(LOAD, MO_64, ADDRESS, ENV,
                  ENV_OFFSET(segs[address->segment].base));
        if (place.base) {
            op(ADD, MO_64, ADDRESS, ADDRESS, place.base);
        }
        place.base = ADDRESS;
    } else if (!place.base) {
        place.base = constant_near(place.offset, &place.offset,
                                   address->index ? fits_none : fits[reach],
                                   size);
    }
    if (address->index && !place.offset && reach == ANY_MODE &&
        (!address->scale || address->scale == size)) {
        return (Place) { place.base, address->index, address->scale };
    }
    if (address->index) {
        place.base = add_index(place.base, address);
    }
    if (!fits[reach](size, place.offset)) {
        int64_t low = place.offset & 0xfff;

        low = !is_addend(place.offset) && fits[reach](size, low) ? low : 0;
        add_constant(MO_64, ADDRESS, place.base, place.offset - low);
        place = (Place) { ADDRESS, .offset = low };
    }
    return place;
}

void access_place(uint32_t kind, MemOp size, Reg data, Place place)
{
    if (place.index) {
        access_indexed(kind, size, data, place.base, place.index,
                       place.is_scaled);
    } else {
        access_at(kind, size, data, place.base, place.offset);
    }
}

bool must_order(void)
{
    return is_parallel() && !(region_features & HAS_TSO);
}

static bool may_acquire_or_release(void)
{
    return must_order() && technique_on(TECHNIQUE_ORDERING) &&
           !access_has_faulted(emitter.first_pc);
}

static bool has_offsets(uint32_t kind)
{
    return region_features & (kind == STORE ? HAS_STLUR : HAS_LDAPUR);
}

static void access_own(uint32_t kind, MemOp size, Reg data, Place place)
{
    int step = emitter.insn->detail.step;

    if (step) {
        define(place.base, 64);
        may_fault();
        access_moving(kind, size, data, place.base, step,
                      place.offset ? PRE_INDEX : POST_INDEX);
    } else {
        access_place(kind, size, data, place);
    }
}

/* A store goes where the same instruction's load came from. */
static Place locate_own(uint32_t kind, MemOp size, bool is_ordered)
{
    Reach reach = !is_ordered ? ANY_MODE :
                  has_offsets(kind) ? SHORT_OFFSET : NO_OFFSET;

    if (!emitter.has_place || emitter.reach != reach) {
        emitter.place = locate(&emitter.insn->detail.address, size, reach);
        emitter.reach = reach;
        emitter.has_place = true;
    }
    return emitter.place;
}

static void access_in_order(uint32_t kind, MemOp size, Reg data, Place place)
{
    uint32_t operands = (uint32_t)size << 30 | place.base << 5 | data;

    if (has_offsets(kind)) {
        put(LDAPUR_OR_STLUR | kind | (place.offset & 0x1ff) << 12 | operands);
        return;
    }
    put((kind == STORE ? STLR : LDAPR) | operands);
    if (kind & LOAD_SIGNED) {
        extend(kind == LOAD_SIGNED ? MO_64 : MO_32, data, data, size | MO_SIGN);
    }
}

void load(Reg to, MemOp memop, MemOp result_size)
{
    MemOp size = memop & MO_SIZE;
    bool acquires = may_acquire_or_release() && (cpuinfo & CPUINFO_LRCPC);
    bool is_signed = (memop & MO_SIGN) && bits_of(size) < width_of(result_size);
    uint32_t kind = !is_signed ? LOAD :
                    result_size == MO_64 ? LOAD_SIGNED : LOAD_SIGNED_32;
    Place place = locate_own(kind, size, acquires);

    define(to, is_signed ? width_of(result_size) : bits_of(size));
    may_fault();
    if (acquires) {
        access_in_order(kind, size, to, place);
        return;
    }
    access_own(kind, size, to, place);
    if (must_order()) {
        put(DMB_ISHLD);
    }
}

void store(Reg value, MemOp size)
{
    bool releases = may_acquire_or_release();
    Place place = locate_own(STORE, size, releases);

    may_fault();
    if (releases) {
        access_in_order(STORE, size, value, place);
        return;
    }
    if (must_order()) {
        put(DMB_ISHST);
    }
    access_own(STORE, size, value, place);
}
