/*
 * Ends in each way that must leave a report line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <zlib.h>
#include "scenario.h"

/* The number of calls tells the processes' reports apart. */
static void call(int count)
{
    while (count--) {
        crc32(0, (const Bytef *)"x", 1);
    }
}

static void by_exit(void)
{
    call(1);
    _exit(0);
}

static void by_signal(void)
{
    call(2);
    raise(SIGTERM);
}

static void by_fault(void)
{
    call(3);
    __builtin_trap();
}

static void by_exec(void)
{
    call(4);
    execl("/missing", "missing", NULL);
    execl("/bin/true", "true", NULL);
}

int main(void)
{
    call(10);
    SHOW(in_child(by_exit));
    SHOW(in_child(by_signal));
    SHOW(in_child(by_fault));
    SHOW(in_child(by_exec));
    return chdir("/");
}
