/*
 * Finds an instruction's pattern
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "cpu-features.h"
#include "exec/cpu_ldst.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/state/translators.h"
#include "tcg/techniques.h"
#include "tcg/x86_64/regions/features.h"

/* The bits that tell most instructions apart. */
#define KEY_SHIFT 21
#define KEY_BITS 9

#define IS_VECTOR_MASK 0x04000000
#define IS_BRANCH_OR_SYSTEM(word) (((word) & 0x1c000000) == 0x14000000)

typedef struct Matcher {
    uint32_t mask, value;
    const Pattern *pattern;
} Matcher;

/* A row of the floats' keeps their scalar class from all later tables. */
static const Pattern *const tables[] = {
    branch_patterns, arithmetic_patterns, bit_patterns, memory_patterns,
    atomic_patterns, system_patterns, vector_memory_patterns,
    vector_move_patterns, conversion_patterns, float_patterns,
    vector_integer_patterns, vector_widening_patterns, vector_shift_patterns,
    crypto_patterns,
};

static Matcher matcher_for(const Pattern *pattern)
{
    Matcher matcher = { .pattern = pattern };
    int count = 0;

    for (const char *c = pattern->bits; *c; c++) {
        if (*c != ' ') {
            matcher.mask = matcher.mask << 1 | (*c == '0' || *c == '1');
            matcher.value = matcher.value << 1 | (*c == '1');
            count++;
        }
    }
    g_assert(count == 32);
    return matcher;
}

static GArray *all_matchers(void)
{
    GArray *all = g_array_new(true, false, sizeof(Matcher));

    for (int i = 0; i < ARRAY_SIZE(tables); i++) {
        for (const Pattern *pattern = tables[i]; pattern->bits; pattern++) {
            Matcher matcher = matcher_for(pattern);

            g_array_append_val(all, matcher);
        }
    }
    return all;
}

/* The list ends with one that matches anything, and has no pattern. */
static const Matcher *matchers_with_key(uint32_t word)
{
    static GArray *all;
    GArray *some = g_array_new(true, false, sizeof(Matcher));

    all = all ?: all_matchers();
    for (Matcher *m = (Matcher *)all->data; m->pattern; m++) {
        if (!extract32((word ^ m->value) & m->mask, KEY_SHIFT, KEY_BITS)) {
            g_array_append_val(some, *m);
        }
    }
    return (Matcher *)g_array_free(some, false);
}

const Pattern *find_pattern(uint32_t word)
{
    static const Matcher *lists[1 << KEY_BITS];
    const Matcher **list = &lists[extract32(word, KEY_SHIFT, KEY_BITS)];
    const Matcher *m = *list = *list ?: matchers_with_key(word);

    while ((word & m->mask) != m->value) {
        m++;
    }
    return m->pattern && m->pattern->emit ? m->pattern : NULL;
}

static bool need_is_met(Needs need, ARMCPU *cpu, const TranslationBlock *tb)
{
    switch (need) {
    case NEEDS_LSE:
        return cpu_isar_feature(aa64_atomics, cpu);
    case NEEDS_RCPC:
        return cpu_isar_feature(aa64_rcpc_8_3, cpu);
    case NEEDS_CRC:
        return cpu_isar_feature(aa64_crc32, cpu) &&
               (region_features & HOST_HAS_PCLMUL);
    case NEEDS_AES:
        return cpu_isar_feature(aa64_aes, cpu) &&
               (region_features & HOST_HAS_AES);
    case NEEDS_PMULL:
        return cpu_isar_feature(aa64_pmull, cpu) &&
               (region_features & HOST_HAS_PCLMUL);
    case NEEDS_SHA:
        return cpu_isar_feature(aa64_sha256, cpu) &&
               (region_features & HOST_HAS_SHA);
    case NEEDS_DOT:
        return cpu_isar_feature(aa64_dp, cpu);
    case NEEDS_NO_PAUTH:
        return !cpu_isar_feature(aa64_pauth, cpu);
    case NEEDS_HOST_FLOAT:
        return !(tb->flags & ARM_MODE_SOFT_FLOAT) &&
               technique_on(TECHNIQUE_FLOAT);
    default:
        return true;
    }
}

static bool describe(CPUARMState *env, const TranslationBlock *tb, Insn *insn)
{
    uint32_t word = insn->detail.word;
    const Pattern *pattern = insn->detail.pattern = find_pattern(word);
    bool is_vector = (word & IS_VECTOR_MASK) && !IS_BRANCH_OR_SYSTEM(word);

    if (!pattern ||
        !need_is_met(pattern->traits & NEEDS_MASK, env_archcpu(env), tb) ||
        (is_vector && !technique_on(TECHNIQUE_VECTOR))) {
        return false;
    }
    return !(is_vector || (pattern->traits & ON_TRIAL)) ||
           emit_on_trial(env, insn);
}

bool arm_region_takes(CPUARMState *env, const TranslationBlock *tb,
                      uint32_t word)
{
    Insn insn = { .detail.word = word };

    return region_suits_mode(tb) && describe(env, tb, &insn);
}

void *region_decoder_new(const Region *region)
{
    return (void *)region;
}

bool region_decode(void *decoder, Insn *insn)
{
    const Region *region = decoder;
    uint32_t word = insn->detail.word = ldl_le_p(g2h_untagged(insn->pc));

    if (!describe(cpu_env(region->cpu), region->tb, insn)) {
        return false;
    }
    insn->length = 4;
    insn->flow = extract32(insn->detail.pattern->traits, FLOW_SHIFT, 4);
    insn->target = insn->pc + branch_distance(word);
    return true;
}
