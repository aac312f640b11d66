/*
 * The hooks in target/i386/, for the 32-bit guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "target/i386/flags.h"
#include "target/i386/fpu/traps.h"

void x86_fpu_enter_guest(CPUX86State *env)
{
}

void x86_fpu_leave_guest(CPUX86State *env)
{
}

void x86_fpu_collect_flags(CPUX86State *env)
{
}

void x86_fpu_mxcsr_changed(CPUX86State *env)
{
}

double x86_fpu_call_unseen(CPUX86State *env, double (*function)(double),
                           double argument)
{
    return function(argument);
}

void x86_fpu_start_trapping(CPUX86State *env, uintptr_t return_address)
{
}

int x86_fpu_trap_code(const CPUX86State *env, int trap)
{
    g_assert_not_reached();
}

#ifndef TARGET_X86_64
CCOp flags_follow_rare_recipe(uint32_t recipe, target_ulong *a, target_ulong *b)
{
    g_assert_not_reached();
}

void apply_unwind_word(CPUX86State *env, const TranslationBlock *tb,
                       uint64_t word)
{
    if (word != CC_OP_DYNAMIC) {
        env->cc_op = word;
    }
}
#endif
