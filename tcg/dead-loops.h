/*
 * Finds loops that nothing enters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_DEAD_LOOPS_H
#define QEMU_LID_TCG_DEAD_LOOPS_H

#include "tcg/tcg.h"

/*
 * Whether only the code that follows @set_label, up to the next label, branches
 * to it. After a branch that is always taken such a loop must go too, since
 * the code that set its temporaries has gone.
 */
bool label_is_only_looped_to(const TCGOp *set_label);

#endif
