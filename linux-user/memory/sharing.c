/*
 * Decides which shared mappings need the guest's memory ordering.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/path.h"
#include "qemu.h"
#include "user-internals.h"
#include "exec/tb-flush.h"
#include "exec/translation-block.h"
#include "linux-user/memory/sharing.h"
#include "tcg/techniques.h"

/*
 * Even a reader needs its loads ordered if another process writes. But
 * installed files, such as glibc's gconv-modules.cache, are replaced by
 * renaming.
 */
static bool is_installed_path(const char *name)
{
    static const char *const directories[] = {
        "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/usr/libexec/",
        "/usr/share/", "/var/cache/fontconfig/",
    };

    for (int i = 0; i < ARRAY_SIZE(directories); i++) {
        if (g_str_has_prefix(name, directories[i])) {
            return true;
        }
    }
    return false;
}

static bool is_installed_under_prefix(const char *name)
{
    char prefix[PATH_MAX];

    return realpath(path("/"), prefix) && g_str_has_prefix(name, prefix) &&
           is_installed_path(name + strlen(prefix));
}

static bool is_installed_file(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *name = g_file_read_link(link, NULL);

    return name && (is_installed_path(name) || is_installed_under_prefix(name));
}

bool mapping_may_be_written(int flags, int fd)
{
    /* With a read-only descriptor, mprotect cannot make it writable either. */
    return !technique_on(TECHNIQUE_SERIAL) || (flags & MAP_ANONYMOUS) ||
           (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY ||
           !is_installed_file(fd);
}

void sharing_needs_order(void)
{
    if (!tcg_cflags_has(thread_cpu, CF_PARALLEL)) {
        tcg_cflags_set(thread_cpu, CF_PARALLEL);
        tb_flush(thread_cpu);
    }
}
