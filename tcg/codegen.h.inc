/*
 * What QEMU's back ends call in tcg/codegen.c.inc.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/links.h"
#include "tcg/ops.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

static void tcg_out_block_entry(TCGContext *s);
static void tcg_out_load_pins(TCGContext *s);
static void tcg_out_call_helper(TCGContext *s, const void *helper);
static TCGReg tcg_out_return_address(TCGContext *s,
                                     const TCGLabelQemuLdst *ldst, int reg);
