/*
 * Choosing how a native function is called
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_PREPARE_H
#define LID_CALL_PREPARE_H

#include "lid/object/function.h"

/* Chooses the path, before the first call. Needs the lock. */
void lid_function_prepare(LidFunction *function);

/* Whether the host may call @host where the guest would call the gate. */
bool lid_function_is_plain(LidFunction *function);

/* As much of that as the LID tells, without preparing the function. */
bool lid_function_may_be_plain(const LidFunction *function);

void lid_function_observe(LidFunction *function);

/*
 * A leaf starts again after a fault, which is wrong if it had written to its
 * own input. Finds the GPRs of a range written, a range read and their size.
 */
bool lid_function_ranges(const LidFunction *function, unsigned *written,
                         unsigned *read, unsigned *size);

#endif
