/*
 * The guest's calls through pointers to host code
 *
 * All of this needs the lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_HOST_FUNCTION_H
#define LID_CALL_HOST_FUNCTION_H

#include "lid/object/function.h"

/*
 * Returns the function for a guest's jump to host code, or NULL if @address is
 * not that. One that the LID does not name gets @plan, which may be NULL.
 */
LidFunction *lid_host_function(uintptr_t address, const LidPlan *plan);

/* Host code in this range has gone. */
void lid_host_functions_forget(uintptr_t start, uintptr_t end);

#endif
