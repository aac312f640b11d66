/*
 * Host code for our operations. Part of tcg/tcg.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* A global that lives in a host register. */
typedef struct Pin {
    TCGTemp *global;
    TCGReg reg;
} Pin;

static Pin pins[TCG_TARGET_NB_REGS];    /* in order of their place in env */
static int pin_count;
static TCGRegSet pinned_regs;
static intptr_t pc_offset;
/* Nothing falls through to this address. */
static const tcg_insn_unit *end_of_last_exit;

/* The operands of lea, guest_load and guest_store. */
typedef struct HostOperand {
    int base, index;    /* negative if absent */
    unsigned shift;
    int32_t displacement;
} HostOperand;

/* Every cycle of direct exits has one of these. */
static bool exit_must_poll(TCGContext *s, uint64_t target)
{
    return target <= s->gen_tb->pc;
}

static const tcg_insn_unit *note_site(TCGContext *s, tcg_insn_unit *site,
                                      uint64_t target)
{
    BlockExit exit = { tcg_ptr_byte_diff(site, s->code_buf), target };

    g_array_append_val(block_exits, exit);
    return tcg_splitwx_to_rx(site);
}

static intptr_t helper_offset(const char *helper)
{
    if (helper < __executable_start || helper >= _end) {
        block_is_portable = false;
    }
    return helper - __executable_start;
}

#ifdef __x86_64__
#include "tcg/x86_64/conventions.h"
#include "tcg/x86_64/registers.c.inc"
#include "tcg/x86_64/addresses.c.inc"
#include "tcg/x86_64/frame.c.inc"
#include "tcg/x86_64/exits.c.inc"
#define tcg_out_after_call(s, op) ((void)0)
#define save_context(cpu, context) ((void)0)
#else
#include "tcg/sse/ops.h"
#include "tcg/aarch64/conventions.h"
#include "tcg/aarch64/registers.c.inc"
#include "tcg/aarch64/addresses.c.inc"
#include "tcg/aarch64/vectors.c.inc"
#include "tcg/aarch64/exits.c.inc"
#endif

void tcg_set_pc_global(TCGv_i64 pc)
{
    pc_offset = tcgv_i64_temp(pc)->mem_offset;
    links_in_use = true;
}

static void tcg_out_load_pins(TCGContext *s)
{
    tcg_out_move_pins(s, pinned_regs, false);
    tcg_out_enter_guest(s);
}

static void tcg_out_link_stubs(TCGContext *s)
{
    block_exits = g_array_new(false, false, sizeof(BlockExit));
    link_stubs.buffer = tcg_splitwx_to_rx(s->code_gen_buffer);
    link_stubs.buffer_size = s->code_gen_buffer_size;
    tcg_out_stubs(s);
}

static HostOperand host_operand(const TCGArg *args, const int *const_args)
{
    return (HostOperand) {
        .base = const_args[1] ? -1 : args[1],
        .index = const_args[2] ? -1 : args[2],
        .shift = const_args[2] ? 0 : args[3],
        .displacement = args[4],
    };
}

static void tcg_out_addressing(TCGContext *s, TCGOpcode opc,
                               const TCGArg *args, const int *const_args)
{
    HostOperand operand = host_operand(args, const_args);

    if (opc == INDEX_op_lea) {
        tcg_out_lea(s, args[0], operand, args[5]);
    } else if (opc == INDEX_op_guest_load) {
        tcg_out_guest_load(s, args[0], operand, args[5]);
    } else {
        tcg_out_guest_store(s, args[0], const_args[0], operand, args[5]);
    }
}

static void tcg_out_our_op(TCGContext *s, TCGOpcode opc,
                           const TCGArg *args, const int *const_args)
{
    switch (opc) {
    case INDEX_op_jump_direct:
        tcg_out_jump_direct(s, args[0]);
        break;
    case INDEX_op_jump_indirect:
        tcg_out_jump_indirect(s, args[0]);
        break;
    case INDEX_op_call_direct:
        tcg_out_call_direct(s, args[0], args[1], args[2]);
        break;
    case INDEX_op_call_indirect:
        tcg_out_call_indirect(s, args[0], args[1], args[2]);
        break;
    case INDEX_op_return_to:
        tcg_out_return_to(s, args[0], args[1]);
        break;
    default:
        tcg_out_addressing(s, opc, args, const_args);
        return;
    }
    end_of_last_exit = s->code_ptr;
}
