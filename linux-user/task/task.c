/*
 * What Linux keeps for each thread, beyond QEMU's TaskState
 *
 * This serves every guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"

struct target_sigaction *task_signal_actions(void)
{
    static struct target_sigaction first[TARGET_NSIG];

    return get_task_state(thread_cpu)->guest.signal_actions ?: first;
}

bool task_is_borrower(void)
{
    return thread_cpu && get_task_state(thread_cpu)->guest.lender;
}
