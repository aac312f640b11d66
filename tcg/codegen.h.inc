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

/*
 * In user mode an access calls a helper only to fault, unless it must be atomic
 * while misaligned.
 */
static bool access_clobbers_registers(const TCGOp *op, const TCGOpDef *def)
{
    MemOp atom;

    if (!(def->flags & TCG_OPF_CALL_CLOBBER)) {
        return false;
    }
    atom = get_memop(op->args[def->nb_oargs + def->nb_iargs]) & MO_ATOM_MASK;
    return tcg_use_softmmu || atom == MO_ATOM_WITHIN16 ||
           atom == MO_ATOM_WITHIN16_PAIR || atom == MO_ATOM_SUBALIGN;
}
