/*
 * Preloaded into the AArch64 build, this plays a kernel that has a TSO mode.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PR_SET_MEM_MODEL 0x4d4d444c

int prctl(int option, long a, long b, long c, long d)
{
    if (option != PR_SET_MEM_MODEL) {
        return syscall(SYS_prctl, option, a, b, c, d);
    }
    dprintf(STDERR_FILENO, "%s %s\n",
            syscall(SYS_gettid) == getpid() ? "main" : "other",
            a ? "tso" : "default");
    return 0;
}
