/*
 * Our opcodes, for tcg-opc.h. See tcg/ops.h for their meaning.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define LEAVES_BLOCK (TCG_OPF_BB_EXIT | TCG_OPF_BB_END)

/* The first and last are named in tcg/ops.h. */
DEF(jump_direct, 0, 0, 1, LEAVES_BLOCK | TCG_OPF_NOT_PRESENT)
DEF(jump_indirect, 0, 1, 0, LEAVES_BLOCK)
DEF(call_direct, 0, 1, 2, LEAVES_BLOCK)
DEF(call_indirect, 0, 2, 1, LEAVES_BLOCK)
DEF(return_to, 0, 2, 0, LEAVES_BLOCK)
DEF(lea, 1, 2, 3, 0)
DEF(guest_load, 1, 2, 3, TCG_OPF_SIDE_EFFECTS)
DEF(guest_store, 0, 3, 3, TCG_OPF_SIDE_EFFECTS)

#undef LEAVES_BLOCK
