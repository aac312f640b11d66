/*
 * What all generated code agrees on, on an AArch64 host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_AARCH64_CONVENTIONS_H
#define QEMU_LID_TCG_AARCH64_CONVENTIONS_H

/* No temporary is live at an exit. The stubs take their arguments in these. */
#define REG_TARGET TCG_REG_X0
#define REG_SITE TCG_REG_X1
/* The guest's return address, at a call and where it returns to. */
#define REG_RETURN TCG_REG_X2
/* The mode's lookup table, if regions are in use. It displaces guest_base. */
#define REG_TABLE TCG_REG_X28
#define REG_RETURN_STACK TCG_REG_X29

/* stp x2, x30, [x29, -16]! and ldp x2, x30, [x29], 16 */
#define INSN_PUSH_RETURN 0xa9bf7ba2
#define INSN_POP_RETURN 0xa8c17ba2

/* Indexes of ThreadLinks.host_stubs. */
enum {
    STUB_LINK_CALL,         /* the link stub, entered by a call */
    STUB_MISSED_RETURN,     /* after a pop that gave another address */
    STUB_REPLAY,            /* see tcg_out_replay_stub() */
    STUB_SAVE_VECTORS,
    STUB_LOAD_VECTORS,
};

/* With regions, the guest's vector registers live in V0 and up. */
#define PINNED_VECTORS 16

/* The host register of the pinned global at this offset in env. */
TCGReg tcg_pinned_register(intptr_t offset);

/* The code that all blocks share is the first in the buffer, and ends here. */
extern const void *end_of_stubs;

#endif
