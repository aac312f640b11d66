/*
 * Finds loops that nothing enters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "tcg/dead-loops.h"

bool label_is_only_looped_to(const TCGOp *set_label)
{
    const TCGLabelUse *use;

    QSIMPLEQ_FOREACH(use, &arg_label(set_label->args[0])->branches, next) {
        const TCGOp *op = set_label;

        do {
            op = QTAILQ_NEXT(op, link);
            if (!op || op->opc == INDEX_op_set_label) {
                return false;
            }
        } while (op != use->op);
    }
    return true;
}
