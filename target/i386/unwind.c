/*
 * The guest's state at a fault in generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/i386/flags.h"

void apply_unwind_word(CPUX86State *env, const TranslationBlock *tb,
                       uint64_t word)
{
    unsigned a = FIELD_EX64(word, RECIPE, A_REG);
    unsigned b = FIELD_EX64(word, RECIPE, B_REG);

    if (FIELD_EX64(word, RECIPE, OP) == RECIPE_OF_REGION) {
        region_restore_state(env, tb, word >> R_RECIPE_OP_LENGTH);
        return;
    }
    if (a) {
        env->cc_dst = env->regs[a - 1];
    }
    if (b) {
        env->cc_src = env->regs[b - 1];
    }
    if ((uint32_t)word != CC_OP_DYNAMIC) {
        env->cc_op = word;
    }
    env->regs[R_ESP] += FIELD_SEX64(word, UNWIND, SP_LAG);
}
