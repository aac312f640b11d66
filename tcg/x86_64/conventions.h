/*
 * What TCG's blocks and regions agree on, on an x86-64 host
 *
 * See docs/x86-64-host.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_X86_64_CONVENTIONS_H
#define QEMU_LID_TCG_X86_64_CONVENTIONS_H

#include "tcg/helper-info.h"

/* No temporary is live at an exit. TCG's stubs take their arguments here. */
#define REG_TARGET TCG_REG_RAX
#define REG_SITE TCG_REG_RCX

/* Parts of the guest's state that move between env and the host on demand. */
typedef enum Unit {
    UNIT_X87 = 1,
    UNIT_MXCSR = 2,
} Unit;

/* Indexes of ThreadLinks.host_stubs. */
enum {
    /* For regions, which find them in the frame. */
    STUB_LINK,
    STUB_LOOKUP,
    STUB_TO_TCG,
    STUB_CLAIM,
    REGION_STUBS,
    /* For TCG's blocks. */
    STUB_TO_REGION = REGION_STUBS,
    STUB_RETURN,
    STUB_SAVE_VECTORS,
};

/* At the host's stack pointer, where TCG leaves room for arguments. */
typedef struct Frame {
    /* A helper's arguments may overwrite these. */
    uint64_t rcx;
    uint64_t r10, r11;
    uint64_t borrowed[2];
    uint64_t target, site;
    uint64_t unit;                  /* the one that is being claimed */

    CPUArchState *env;
    const void **ring;
    const struct LinkTarget **table;
    const void *stubs[REGION_STUBS];
    uint32_t x87_pc;
    /* Each holds its Unit, or 0 while a region has claimed it. */
    uint8_t x87_is_in_env, mxcsr_is_in_env;
    /* Nothing is claimed while TCG's code has this set. */
    bool vectors_are_in_env;
} Frame;

QEMU_BUILD_BUG_ON(sizeof(Frame) > TCG_STATIC_CALL_ARGS_SIZE);
QEMU_BUILD_BUG_ON(offsetof(Frame, env) <
                  (2 * MAX_CALL_IARGS - 6) * sizeof(uint64_t));

/* The two bytes above, as one word. */
#define NOTHING_CLAIMED (UNIT_X87 | UNIT_MXCSR << 8)

/* The host register of the global at this offset in env, or -1. */
int tcg_pinned_register(intptr_t offset);

/* The guest's translator provides these. They emit at tcg_ctx->code_ptr. */
void region_emit_stubs(void);
void region_emit_entries(vaddr pc, bool is_region);
/* Only if it sets region_env_bias, and so makes all calls itself. */
void region_emit_return(void);

#endif
