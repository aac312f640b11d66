/*
 * Decides which blocks become regions, and makes them look like any block
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/page-protection.h"
#include "user/guest-base.h"
#include "user/page-protection.h"
#include "tcg/insn-start-words.h"
#include "tcg/tcg.h"
#include "target/regions/region.h"
#include "tcg/ops.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

/* Code that can be written may well be, so less of it is read ahead. */
#define MAX_WRITABLE_INSNS 96
/* What follows a gate is never stored, so each process translates it. */
#define MAX_GATED_INSNS 48

/* These logs show TCG's own work. */
#define TCG_LOGS                                                            \
    (CPU_LOG_TB_IN_ASM | CPU_LOG_TB_OP | CPU_LOG_TB_OP_OPT |                \
     CPU_LOG_TB_OP_IND | CPU_LOG_EXEC | CPU_LOG_TB_CPU | CPU_LOG_TB_NOCHAIN)

/* A region does all of these, so it is off if one of them is. */
#define IMPLIED_TECHNIQUES                                                  \
    (BIT(TECHNIQUE_REGIONS) | BIT(TECHNIQUE_LOOKUP) |                       \
     BIT(TECHNIQUE_RETURNS) | BIT(TECHNIQUE_CHAINING) |                     \
     BIT(TECHNIQUE_TRACES) | BIT(TECHNIQUE_REGISTERS) |                     \
     BIT(TECHNIQUE_INTEGER) | BIT(TECHNIQUE_DEAD_FLAGS))

static int row_count;

bool regions_are_allowed(void)
{
    return !(techniques_disabled & IMPLIED_TECHNIQUES) && !guest_base &&
           !qemu_loglevel_mask(TCG_LOGS);
}

void region_begin_row(vaddr pc, uint64_t state)
{
    TCGContext *s = tcg_ctx;

    if (row_count < TCG_MAX_INSNS) {
        uint64_t *row = &s->gen_insn_data[row_count * TARGET_INSN_START_WORDS];

        if (row_count) {
            s->gen_insn_end_off[row_count - 1] = tcg_current_code_size(s);
        }
        memset(row, 0, TARGET_INSN_START_WORDS * sizeof(*row));
        row[0] = pc;
        row[1] = region_row_word(state);
    }
    row_count++;
}

void region_forget_rows(void)
{
    row_count = 0;
}

static bool is_ordinary(const TranslationBlock *tb)
{
    return cflags_allow_links(tb->cflags) && tb_page_addr0(tb) != -1 &&
           !(tb->cflags & (CF_SINGLE_STEP | CF_NOIRQ | CF_BP_PAGE)) &&
           !tb->cs_base && region_suits_mode(tb);
}

static bool is_readable_code(vaddr pc)
{
    return (page_get_flags(pc) & (PAGE_READ | PAGE_EXEC)) ==
           (PAGE_READ | PAGE_EXEC) && region_suits_page(pc);
}

static bool is_writable(vaddr pc)
{
    return page_get_flags(pc) & PAGE_WRITE_ORG;
}

/* A block may have two pages. Protecting a second might slow its data. */
static vaddr limit_for(vaddr pc)
{
    vaddr next_page = (pc & TARGET_PAGE_MASK) + TARGET_PAGE_SIZE;

    return !is_writable(pc) && !is_writable(next_page) &&
           is_readable_code(next_page) && !code_is_checked(next_page)
           ? next_page + TARGET_PAGE_SIZE : next_page;
}

static bool discover(Region *region, int budget)
{
    Region survey = *region;

    if (region_is_boundary && region_discover(&survey, budget)) {
        region_find_loops(&survey);
        region->survey = memcpy(tcg_malloc(sizeof(survey)), &survey,
                                sizeof(survey));
    }
    return region_discover(region, budget);
}

static bool find_contents(Region *region, int budget)
{
    vaddr pc = region->tb->pc;

    region->has_gate = guest_gate_starts_block(pc);
    if (!region->has_gate) {
        return discover(region, budget);
    }
    if (!region_describe_gate(region)) {
        return false;
    }
    if (region->gate.callback_stub && !region->gate.slot) {
        region->end = pc + 1;
        return true;
    }
    return region_discover(region, MIN(budget, MAX_GATED_INSNS));
}

int region_translate(CPUState *cpu, TranslationBlock *tb, int max_insns)
{
    Region region = { .cpu = cpu, .tb = tb };
    int budget = is_writable(tb->pc) ? MAX_WRITABLE_INSNS : region_max_insns;
    TCGContext *s = tcg_ctx;
    int result;

    tb->is_region = false;
    /* Each retry halves @max_insns. */
    budget = budget * max_insns / TCG_MAX_INSNS;
    if (!regions_in_use || !budget || !is_ordinary(tb) ||
        !is_readable_code(tb->pc)) {
        return 0;
    }
    region.limit = limit_for(tb->pc);
    if (!find_contents(&region, budget)) {
        tcg_func_start(s);
        return 0;
    }
    region_find_loops(&region);

    row_count = 0;
    s->gen_insn_data = tcg_malloc(TCG_MAX_INSNS * TARGET_INSN_START_WORDS *
                                  sizeof(uint64_t));
    tcg_region_code_begin(tb);
    result = region_emit(&region);
    if (result < 0 || row_count > TCG_MAX_INSNS) {
        return result ?: -2;
    }
    s->gen_insn_end_off[row_count - 1] = tcg_current_code_size(s);
    tb->icount = row_count;
    tb->size = region.end - tb->pc;
    tb->is_region = true;
    if ((tb->pc ^ (region.end - 1)) & TARGET_PAGE_MASK) {
        tb_set_page_addr1(tb, (region.end - 1) & TARGET_PAGE_MASK);
    }
    s->cpu = NULL;
    return tcg_region_code_end();
}
