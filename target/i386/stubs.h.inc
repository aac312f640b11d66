/*
 * The hooks in translate.c, for the 32-bit guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/ops.h"

typedef struct TraceState {
} TraceState;

#define pin_guest_registers()       ((void)0)
#define trace_begin(s)              ((void)0)
#define trace_must_end(s)           false
#define unwind_word(s)              ((s)->cc_op)
#define checks_note_insn(s)         ((void)0)
#define gen_gate(s)                 false
#define gen_trace_insn(s, decode)   false
#define gen_sse_inline(s, decode)   false
#define gen_settle_state(s)         ((void)0)
#define gen_side_exit_paths(s)      ((void)0)
#define gen_checks(s)               ((void)0)
#define gen_linked_jump(s, target)  qemu_build_not_reached()
#define gen_direct_jump(s, target)  qemu_build_not_reached()
#define tcg_gen_jump_indirect(pc)   tcg_gen_lookup_and_goto_ptr()
#define region_may_fetch(s, size) false
#define region_fetch(s, size) 0
