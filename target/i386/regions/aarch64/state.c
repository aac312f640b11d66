/*
 * Weakens and compares states, for the points where paths join
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/i386/regions/aarch64/state.h"

Nzcv nzcv_for(Nzcv nzcv, unsigned conditions)
{
    Nzcv mask = 0;

    for (; conditions; conditions &= conditions - 1) {
        mask |= 0xfu << ctz32(conditions) * 4;
    }
    return nzcv & mask;
}

unsigned conditions_without(FlagClass classes)
{
    unsigned conditions = 0;

    if (classes == ALL_CLASSES || !classes) {
        return classes ? 0 : 0xff;
    }
    for (int i = 0; i < 8; i++) {
        conditions |= !(classes_of(i) & classes) << i;
    }
    return conditions;
}

#define KEEP_IF_EQUAL(field) \
    (facts->field &= -(typeof(facts->field))(facts->field == other->field))

void facts_intersect(Facts *restrict facts, const Facts *restrict other)
{
    for (int i = 0; i < ARRAY_SIZE(facts->fits); i++) {
        facts->fits[i] &= other->fits[i];
    }
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        KEEP_IF_EQUAL(anchors[i]);
    }
    for (int i = 0; i < ARRAY_SIZE(facts->vector_fits); i++) {
        facts->vector_fits[i] &= other->vector_fits[i];
    }
    for (int i = 0; i < ARRAY_SIZE(facts->aligned); i++) {
        KEEP_IF_EQUAL(aligned[i]);
    }
    for (int i = 0; i < ARRAY_SIZE(facts->cached); i++) {
        KEEP_IF_EQUAL(cached[i]);
    }
    KEEP_IF_EQUAL(sum.word);
    KEEP_IF_EQUAL(rdx_is_sign);
}

bool facts_imply(const Facts *facts, const Facts *other)
{
    Facts common;

    memcpy(&common, other, sizeof(common));
    facts_intersect(&common, facts);
    return !memcmp(&common, other, sizeof(common));
}
