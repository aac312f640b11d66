/*
 * Keeps threads from seeing half of a signal's action. Needs signals blocked.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SIGNAL_ACTION_H
#define LINUX_USER_SIGNAL_ACTION_H

#include "exec/page-protection.h"

/* Lasts to the end of the block. mmap_lock serves, as it survives fork. */
#define SIGNAL_ACTIONS_GUARD()                                              \
    int actions_guard __attribute__((cleanup(mmap_unlock_guard), unused)) = \
        (mmap_lock(), 0)

/* Returns the action for one delivery, which uses up a one-shot handler. */
static inline struct target_sigaction
signal_action_take(struct target_sigaction *shared)
{
    SIGNAL_ACTIONS_GUARD();
    struct target_sigaction action = *shared;

    if ((action.sa_flags & TARGET_SA_RESETHAND) &&
        action._sa_handler != TARGET_SIG_IGN) {
        shared->_sa_handler = TARGET_SIG_DFL;
    }
    return action;
}

#endif
