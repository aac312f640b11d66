/*
 * A library that hands out each kind of address that it has
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include "whereabouts.h"

static char data;
static __thread char thread_data;

void list_whereabouts(Show *show)
{
    char local;

    show("data", &data);
    show("code", list_whereabouts);
    show("stack", &local);
    show("closure", show);
    show("heap", malloc(16));
    show("large heap", malloc(1 << 24));
    show("mapping", mmap(NULL, 1, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    show("replaced: free", free);
    show("replaced: open", open);
    show("libc: TLS", &thread_data);
    show("libc: errno", &errno);
    show("libc: data", strerror(ENOENT));
    show("libc: code", getpid);
}
