/*
 * The hooks for a guest that translates whole regions straight to host code
 *
 * A region is one TranslationBlock. See docs/translation.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_REGIONS_H
#define QEMU_LID_TCG_REGIONS_H

#include "exec/vaddr.h"

/* Fixed by regions_init(), before the prologue is generated. */
extern bool regions_in_use;
/*
 * Whether they keep the guest's registers otherwise than TCG's blocks do, and
 * poll by touching the return stack.
 */
extern bool regions_use_frame;
/*
 * If not 0, every block on an x86-64 host is entered with RSI this far above
 * env, so that regions reach more of it with short displacements.
 */
extern int region_env_bias;
/* What the code generator uses of this host, beyond cpuinfo. */
extern uint32_t region_features;

/*
 * If set, says which addresses will start blocks anyway. A region then ends at
 * those that are in none of its loops, instead of repeating their code.
 */
extern bool (*region_is_boundary)(vaddr pc);

/* linux-user says whether code at @pc may change unnoticed. */
bool code_is_checked(vaddr pc);

void regions_init(void);

/*
 * Returns what tcg_gen_code() would, or 0 to leave the block to TCG. Each row
 * of the block's unwind data counts as one of its instructions.
 */
int region_translate(CPUState *cpu, TranslationBlock *tb, int max_insns);

/*
 * For a synchronous signal in generated code. Returns true if the cause was
 * the emulator's own, and the thread can go on from @context.
 */
bool regions_absorb_fault(CPUState *cpu, const siginfo_t *info,
                          ucontext_t *context);

/* The thread is about to run code that was translated with @cflags. */
void region_enter_mode(uint32_t cflags);

/* Floating-point code has met a value that it leaves to TCG. */
void region_note_replay(CPUState *cpu);

/* What tcg_gen_code() does before and after it emits a block's code. */
void tcg_region_code_begin(TranslationBlock *tb);
int tcg_region_code_end(void);
/* Emits the rare paths and constants of TCG's vector operations sooner. */
int tcg_region_code_finish(void);

#endif
