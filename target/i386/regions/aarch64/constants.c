/*
 * Constants, and the two anchors that they are often reached from
 *
 * Most wide constants are addresses near the code, and so near each other. A
 * call leaves its return address in an anchor for nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

#define OUT_OF_REACH 9

static int cost_of_distance(int64_t distance)
{
    return is_addend(distance) ? 1 :
           uabs64(distance) < BIT(24) ? 2 : OUT_OF_REACH;
}

static bool patch_if_cheaper(Reg reg, uint64_t from, uint64_t to, int cost)
{
    int changes = 0;

    for (int at = 0; at < 64; at += 16) {
        changes += !!extract64(from ^ to, at, 16);
    }
    for (int at = 0; at < 64 && changes < cost; at += 16) {
        if (extract64(from ^ to, at, 16)) {
            op(MOVK | at << 17 | extract64(to, at, 16) << 5, MO_64, reg, 0, 0);
        }
    }
    return changes < cost;
}

void load_constant(Reg to, uint64_t value)
{
    uint64_t *anchors = now.facts.anchors;
    bool is_anchor = to - ANCHOR < ANCHOR_COUNT;
    int cost = cost_of_constant(value), nearest = -1;

    for (int i = 0; i < ANCHOR_COUNT; i++) {
        if (anchors[i] && cost_of_distance(value - anchors[i]) < cost) {
            cost = cost_of_distance(value - anchors[i]);
            nearest = i;
        }
    }
    if (is_anchor && anchors[to - ANCHOR] &&
        patch_if_cheaper(to, anchors[to - ANCHOR], value, cost)) {
        /* Done. */
    } else if (nearest >= 0) {
        add_medium(MO_64, to, ANCHOR + nearest, value - anchors[nearest]);
    } else {
        build_constant(to, value);
    }
    if (is_anchor) {
        anchors[to - ANCHOR] = value;
    }
}

static Reg use_anchor(int i)
{
    emitter.held |= BIT(ANCHOR + i);
    emitter.anchors_in_loop |= emitter.is_in_loop << i;
    emitter.last_anchor = i;
    return ANCHOR + i;
}

/* In a loop the first comers keep theirs, so they are loaded only once. */
static Reg load_anchor(uint64_t value, Reg scratch)
{
    unsigned taken = emitter.held >> ANCHOR | emitter.anchors_in_loop;
    int i = !now.facts.anchors[0] ? 0 :
            !now.facts.anchors[1] ? 1 : !emitter.last_anchor;
    Reg reg = !(taken & BIT(i)) ? use_anchor(i) :
              !(taken & BIT(!i)) ? use_anchor(!i) : scratch;

    load_constant(reg, value);
    return reg;
}

Reg constant(uint64_t value, Reg scratch)
{
    if (!value) {
        return ZR;
    }
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        if (now.facts.anchors[i] == value) {
            return use_anchor(i);
        }
    }
    if (emitter.is_in_loop) {
        return load_anchor(value, scratch);
    }
    load_constant(scratch, value);
    return scratch;
}

Reg constant_near(uint64_t address, int64_t *offset,
                  bool (*fits)(MemOp size, int64_t offset), MemOp size)
{
    const uint64_t *anchors = now.facts.anchors;

    for (int i = 0; i < ANCHOR_COUNT; i++) {
        *offset = address - anchors[i];
        if (anchors[i] && fits(size, *offset)) {
            return use_anchor(i);
        }
    }
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        *offset = (address - anchors[i]) & 0xfff;
        if (anchors[i] && fits(size, *offset) &&
            is_addend(address - *offset - anchors[i])) {
            return load_anchor(address - *offset, ADDRESS);
        }
    }
    *offset = fits(size, address & 0xfff) ? address & 0xfff : 0;
    return load_anchor(address - *offset, ADDRESS);
}

void add_constant(MemOp size, Reg d, Reg n, int64_t value)
{
    if (cost_of_distance(value) <= (emitter.is_in_loop ? 1 : 2)) {
        add_medium(size, d, n, value);
    } else {
        op(ADD, size, d, n,
           constant(size == MO_64 ? value : (uint32_t)value, T1));
    }
}
