/*
 * The hooks in tcg/, for a guest without our additions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "exec/exec-all.h"
#include "tcg/busy-pages.h"
#include "tcg/cache/cache.h"
#include "tcg/regions.h"
#include "tcg/sse/ops.h"
#ifdef __x86_64__
#include "tcg/ops.h"
#include "tcg/x86_64/conventions.h"
#endif

bool page_is_busy(vaddr address)
{
    return false;
}

void busy_page_written(vaddr address)
{
}

void busy_pages_remapped(vaddr start, vaddr last, bool same_mapping)
{
    tb_invalidate_phys_range(start, last);
}

void tb_cache_drop_range(vaddr start, vaddr last, const char *reason)
{
}

TranslationBlock *tb_cache_lookup(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                  uint32_t flags, uint32_t cflags)
{
    return NULL;
}

void tb_cache_before_translation(CPUState *cpu, vaddr pc, uint64_t cs_base,
                                 uint32_t flags, uint32_t cflags)
{
}

void tb_cache_after_translation(const TranslationBlock *tb, size_t size)
{
}

bool tb_cache_contains(const void *host_pc)
{
    return false;
}

TranslationBlock *tb_cache_lookup_host(uintptr_t host_pc)
{
    return NULL;
}

void regions_init(void)
{
}

int region_translate(CPUState *cpu, TranslationBlock *tb, int max_insns)
{
    tb->is_region = false;
    return 0;
}

bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context)
{
    return false;
}

void region_enter_mode(uint32_t cflags)
{
}

void region_note_replay(CPUState *cpu)
{
}

#ifdef __x86_64__
void region_emit_stubs(void)
{
    g_assert_not_reached();
}

void region_emit_entries(vaddr pc, bool is_region)
{
    g_assert_not_reached();
}

void region_emit_return(void)
{
    g_assert_not_reached();
}
#endif

void sse_compute_exactly(CPUArchState *env, SseCall *call)
{
    g_assert_not_reached();
}
