/*
 * AArch64's immediates, addressing modes and branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/i386/regions/aarch64/assembler.h"

/* The bits that tell apart the instructions of one group. */
#define VARIANT 0x60000000
#define IS_SUBTRACTION (ADD ^ SUB)

void shift_by(Shift shift, MemOp size, Reg d, Reg n, int count)
{
    int top = width_of(size) - 1;

    if (shift == LSL) {
        bitfield(UBFM, size, d, n, -count, top - count);
    } else if (shift == ROR) {
        extract_pair(size, d, n, n, count);
    } else {
        bitfield(shift == ASR ? SBFM : UBFM, size, d, n, count, top);
    }
}

void extend(MemOp size, Reg d, Reg n, MemOp from)
{
    int bits = bits_of(from & MO_SIZE);

    if (bits >= width_of(size)) {
        mov(size, d, n);
    } else if (from & MO_SIGN) {
        bitfield(SBFM, size, d, n, 0, bits - 1);
    } else if (bits == 32) {
        mov(MO_32, d, n);
    } else {
        bitfield(UBFM, MO_32, d, n, 0, bits - 1);
    }
}

bool is_addend(int64_t value)
{
    return !(uabs64(value) & ~0xfffull) || !(uabs64(value) & ~0xfff000ull);
}

bool try_add(uint32_t insn, MemOp size, Reg d, Reg n, int64_t value)
{
    uint64_t magnitude = uabs64(value);

    /* Here register 31 would be the stack pointer. */
    if (!is_addend(value) || n == ZR) {
        return false;
    }
    insn = 0x11000000 | ((insn ^ (value < 0 ? IS_SUBTRACTION : 0)) & VARIANT);
    op(insn | (magnitude > 0xfff ? 1 << 22 | magnitude >> 2 : magnitude << 10),
       size, d, n, 0);
    return true;
}

void add_small(uint32_t insn, MemOp size, Reg d, Reg n, int64_t value)
{
    bool fits = try_add(insn, size, d, n, value);

    assert(fits);
}

void add_medium(MemOp size, Reg d, Reg n, int64_t value)
{
    if (!try_add(ADD, size, d, n, value)) {
        add_small(ADD, size, d, n, value - value % 0x1000);
        add_small(ADD, size, d, d, value % 0x1000);
    }
}

/* Returns N:immr:imms, or -1 unless @value repeats a rotated run of ones. */
static int encode_mask(MemOp size, uint64_t value)
{
    int rotation, ones, period;
    uint64_t aligned;

    if (size != MO_64) {
        value = deposit64(value, 32, 32, value);
    }
    if (!value || !~value) {
        return -1;
    }
    rotation = ctz64(value & (value + 1)) & 63;
    aligned = ror64(value, rotation);
    ones = cto64(aligned);
    period = ones + clz64(aligned);
    if (ror64(value, period & 63) != value) {
        return -1;
    }
    return (period == 64) << 12 | (-rotation & (period - 1)) << 6 |
           ((-period * 2 | (ones - 1)) & 63);
}

bool try_logical(uint32_t insn, MemOp size, Reg d, Reg n, uint64_t value)
{
    int mask = encode_mask(size, value);

    if (mask >= 0) {
        op(0x12000000 | (insn & VARIANT) | mask << 10, size, d, n, 0);
    }
    return mask >= 0;
}

void op_mask(uint32_t insn, MemOp size, Reg d, Reg n, uint64_t mask)
{
    bool fits = try_logical(insn, size, d, n, mask);

    assert(fits);
}

static int count_halfwords(uint64_t value)
{
    return !!(value & 0xffff) + !!(value >> 16 & 0xffff) +
           !!(value >> 32 & 0xffff) + !!(value >> 48);
}

static MemOp size_to_hold(uint64_t value)
{
    return value >> 32 ? MO_64 : MO_32;
}

static uint64_t inverse_of(uint64_t value)
{
    return value >> 32 ? ~value : (uint32_t)~value;
}

int cost_of_constant(uint64_t value)
{
    int moves = MIN(count_halfwords(value), count_halfwords(inverse_of(value)));

    return moves <= 1 || encode_mask(size_to_hold(value), value) >= 0 ? 1
                                                                      : moves;
}

void build_constant(Reg d, uint64_t value)
{
    MemOp size = size_to_hold(value);
    bool inverts = count_halfwords(inverse_of(value)) < count_halfwords(value);
    uint64_t left = inverts ? inverse_of(value) : value;
    int at = ctz64(left) & 48;

    if (count_halfwords(left) > 1 && try_logical(ORR, size, d, ZR, value)) {
        return;
    }
    op((inverts ? MOVN : MOVZ) | at << 17 | extract64(left, at, 16) << 5,
       size, d, 0, 0);
    for (at += 16; at < 64; at += 16) {
        if (extract64(left, at, 16)) {
            op(MOVK | at << 17 | extract64(value, at, 16) << 5, size, d, 0, 0);
        }
    }
}

static uint32_t access_insn(uint32_t kind, MemOp size, Reg data, Reg base)
{
    return 0x38000000 | kind | (size == MO_128 ? 1 << 23 : size << 30) |
           base << 5 | data;
}

static bool fits_scaled(MemOp size, int64_t offset)
{
    return !(offset & ~(0xfffll << size));
}

bool offset_fits(MemOp size, int64_t offset)
{
    return fits_scaled(size, offset) || offset == sextract64(offset, 0, 9);
}

void access_at(uint32_t kind, MemOp size, Reg data, Reg base, int offset)
{
    assert(offset_fits(size, offset));
    put(access_insn(kind, size, data, base) |
        (fits_scaled(size, offset) ? 1 << 24 | offset >> size << 10
                                   : (offset & 0x1ff) << 12));
}

void access_moving(uint32_t kind, MemOp size, Reg data, Reg base, int offset,
                   Indexing how)
{
    put(access_insn(kind, size, data, base) | (offset & 0x1ff) << 12 |
        how << 10);
}

void access_indexed(uint32_t kind, MemOp size, Reg data, Reg base, Reg index,
                    bool is_scaled)
{
    put(access_insn(kind, size, data, base) | 0x00206800 | index << 16 |
        is_scaled << 12);
}

void access_pair(uint32_t kind, MemOp size, Reg first, Reg second, Reg base,
                 int offset, Indexing how)
{
    uint32_t form = kind & OF_VECTOR ? size - MO_32 : (size - MO_32) * 2;

    put(0x28000000 | form << 30 | kind | (how ?: 2) << 23 |
        (offset >> size & 0x7f) << 15 | second << 10 | base << 5 | first);
}

typedef struct LabelUse {
    tcg_insn_unit *insn;
    struct LabelUse *next;
} LabelUse;

Label *new_label(void)
{
    return memset(tcg_malloc(sizeof(Label)), 0, sizeof(Label));
}

static void aim(tcg_insn_unit *insn, const tcg_insn_unit *target)
{
    if ((*insn & 0x7c000000) == JUMP) {
        *insn = deposit32(*insn, 0, 26, target - insn);
    } else if ((*insn & 0x7e000000) == TBZ) {
        *insn = deposit32(*insn, 5, 14, target - insn);
    } else {
        *insn = deposit32(*insn, 5, 19, target - insn);
    }
}

void place_label(Label *label)
{
    label->at = tcg_ctx->code_ptr;
    for (const LabelUse *use = label->uses; use; use = use->next) {
        aim(use->insn, label->at);
    }
}

void put_to(uint32_t insn, Label *label)
{
    tcg_insn_unit *at = tcg_ctx->code_ptr;

    put(insn);
    if (label->at) {
        aim(at, label->at);
    } else {
        LabelUse *use = tcg_malloc(sizeof(*use));

        *use = (LabelUse) { at, label->uses };
        label->uses = use;
    }
}
