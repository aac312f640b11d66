/*
 * Recognises the files of a process in /proc, however a path leads there
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/magic.h>
#include <sys/vfs.h>
#include "linux-user/proc/entry.h"
#include "linux-user/task/record.h"

bool proc_holds(int fd)
{
    struct statfs volume;

    return !fstatfs(fd, &volume) && volume.f_type == PROC_SUPER_MAGIC;
}

static pid_t status_field(const GString *status, const char *label)
{
    const char *line = strstr(status->str, label);

    return line ? atoi(line + strlen(label)) : 0;
}

/* This /proc may be that of another PID namespace. */
static pid_t own_pid_beside(int directory)
{
    char pid[16] = "";

    if (readlinkat(directory, "../self", pid, sizeof(pid) - 1) < 0 &&
        readlinkat(directory, "../../../self", pid, sizeof(pid) - 1) < 0) {
        return 0;
    }
    return atoi(pid);
}

bool proc_entry_open(int dirfd, const char *path, ProcEntry *entry)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GString) status = NULL;

    entry->directory = openat(dirfd, parent, O_PATH | O_CLOEXEC);
    if (entry->directory < 0 || !proc_holds(entry->directory)) {
        return false;
    }
    if (g_str_equal(parent, "/proc/self")) {
        entry->is_own = true;
        entry->tid = getpid();
        return true;
    }
    status = record_read_file(openat(entry->directory, "status",
                                     O_RDONLY | O_CLOEXEC));
    if (!status) {
        return false;
    }
    entry->tid = status_field(status, "\nPid:");
    entry->is_own = status_field(status, "\nTgid:") ==
                    own_pid_beside(entry->directory);
    return entry->tid;
}

void proc_entry_close(ProcEntry *entry)
{
    if (entry->directory >= 0) {
        close(entry->directory);
    }
    entry->directory = -1;
}
