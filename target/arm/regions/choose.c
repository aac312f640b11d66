/*
 * Which of an AArch64 guest's blocks become regions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/arm/state/translators.h"
#include "target/regions/region.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"
#include "tcg/tcg.h"
#include "tcg/x86_64/conventions.h"

const int region_max_insns = 96;

void regions_init(void)
{
    /* The guest says when its code has changed, so no block checks itself. */
    techniques_disabled |= BIT(TECHNIQUE_BUSY_PAGES);
    if (arm_cpu_is_plain(cpu_env(first_cpu))) {
        arm_link_blocks();
    }
}

bool region_suits_mode(const TranslationBlock *tb) { return false; }
bool region_suits_page(vaddr pc) { return true; }
bool region_describe_gate(Region *region) { return false; }
uint64_t region_row_word(uint64_t state) { return state; }
void *region_decoder_new(const Region *region) { return NULL; }
bool region_decode(void *decoder, Insn *insn) { return false; }
int region_emit(Region *region) { abort(); }
bool arm_region_takes(CPUARMState *env, const TranslationBlock *tb, uint32_t word) { return false; }
bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info, ucontext_t *context) { return false; }
void region_enter_mode(uint32_t cflags) { }
void region_note_replay(CPUState *cpu) { abort(); }
void region_emit_stubs(void) { abort(); }
void region_emit_entries(vaddr pc, bool is_region) { abort(); }
