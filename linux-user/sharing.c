/*
 * Decides which shared mappings need x86 memory ordering.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/sharing.h"
#include "tcg/techniques.h"

/*
 * Even a reader needs its loads ordered if another process writes. But
 * installed files, such as glibc's gconv-modules.cache, are replaced by
 * renaming. They may lie under a -L prefix.
 */
static bool is_installed_file(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = g_file_read_link(link, NULL);

    return path && (strstr(path, "/usr/lib") || strstr(path, "/usr/share/") ||
                    strstr(path, "/var/cache/fontconfig/"));
}

bool mapping_may_be_written(int flags, int fd)
{
    /* With a read-only descriptor, mprotect cannot make it writable either. */
    return !technique_on(TECHNIQUE_SERIAL) || (flags & MAP_ANONYMOUS) ||
           (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY ||
           !is_installed_file(fd);
}
