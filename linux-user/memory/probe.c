/*
 * Asking whether host memory can be used, without risking a signal
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/futex.h>
#include <sys/syscall.h>
#include "linux-user/memory/probe.h"

/*
 * Lets the kernel try the access, because signals may be blocked here. These
 * futex operations read a word, or add zero to it, and wake nobody that minds.
 */
bool kernel_can_access(uint64_t address, bool write)
{
    uint32_t *word = (uint32_t *)(address & -4), unused = 0;
    int saved_errno = errno;
    bool ok;

    ok = (write ? syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                          FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0x7ff)) :
                  syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                          &unused, 0)) >= 0 || errno == EAGAIN;
    errno = saved_errno;
    return ok;
}
