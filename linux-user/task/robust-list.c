/*
 * Robust futexes, whose waiters learn that the owner has died
 *
 * The kernel gets the guest's list, since only it can act when a process is
 * killed. A thread that exits walks the list itself, as in the kernel's
 * kernel/futex/core.c: the guest may reuse its stack before the host's thread
 * is gone.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/futex.h>
#include <sys/syscall.h>
#include "linux-user/task/robust-list.h"

#define ENTRY_IS_PI 1

typedef struct ListHead {
    abi_ulong first;
    abi_long futex_offset;
    abi_ulong pending;
} ListHead;

abi_long robust_list_set(const Call *call)
{
    if (call->arg[1] != sizeof(ListHead)) {
        return -TARGET_EINVAL;
    }
    /* The C library counts on threads' exits, whatever we answer. */
    guest_task(call->env)->robust_list = call->arg[0];
    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    return get_errno(syscall(SYS_set_robust_list, call->arg[0], call->arg[1]));
}

abi_long robust_list_get(const Call *call)
{
    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    return get_errno(syscall(SYS_get_robust_list, call->arg[0],
                             call_output(call->arg[1], sizeof(abi_ulong)),
                             call_output(call->arg[2], sizeof(abi_ulong))));
}

static bool release(abi_ulong entry, abi_long offset, bool is_pending)
{
    abi_ulong address = (entry & ~ENTRY_IS_PI) + offset;
    uint32_t *word = lock_user(VERIFY_WRITE, address, sizeof(*word), true);
    uint32_t old;
    bool is_ours;

    if (!word || address % sizeof(*word)) {
        return false;
    }
    do {
        old = qatomic_read(word);
        is_ours = (old & FUTEX_TID_MASK) == qemu_get_thread_id();
    } while (is_ours && qatomic_cmpxchg(word, old, (old & FUTEX_WAITERS) |
                                                   FUTEX_OWNER_DIED) != old);

    /* An unlock may have been cut short. The kernel wakes a PI waiter. */
    if (!(entry & ENTRY_IS_PI) &&
        (is_ours ? old & FUTEX_WAITERS
                 : is_pending && !(old & FUTEX_TID_MASK))) {
        syscall(SYS_futex, word, FUTEX_WAKE, 1);
    }
    return true;
}

void robust_list_release(GuestTask *task)
{
    abi_ulong entry, next;
    ListHead head;

    if (!task->robust_list) {
        return;
    }
    syscall(SYS_set_robust_list, NULL, sizeof(head));
    if (copy_from_user(&head, task->robust_list, sizeof(head))) {
        return;
    }
    entry = head.first;
    for (int i = 0; i < ROBUST_LIST_LIMIT &&
         (entry & ~ENTRY_IS_PI) != task->robust_list; i++, entry = next) {
        bool is_last = get_user_ual(next, entry & ~ENTRY_IS_PI);

        if ((entry != head.pending &&
             !release(entry, head.futex_offset, false)) || is_last) {
            return;
        }
    }
    if (head.pending) {
        release(head.pending, head.futex_offset, true);
    }
}
