/*
 * What translate.c.inc defines, for a guest without our additions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define gen_linked_jump(s, target) false
#define gen_linked_indirect_jump(s) false
#define gen_gate(s) false
#define gen_plain_system_call(s) ((void)0)
#define gen_finish_insn(s, env) ((void)0)
#define gen_take_flags_from_regions() ((void)0)
