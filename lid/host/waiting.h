/*
 * Telling where in the C library a native call may be stopped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_HOST_WAITING_H
#define LID_HOST_WAITING_H

#include <stdbool.h>
#include <ucontext.h>

/* Whether a signal found the thread waiting, with none of libc's locks held. */
bool lid_is_ordinary_wait(const ucontext_t *uc);

#endif
