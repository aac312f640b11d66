/*
 * /proc/PID/exe, which is the guest's program rather than the emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/proc/entry.h"
#include "linux-user/proc/exe.h"
#include "linux-user/task/record.h"
#include "exec/page-protection.h"
#include "user-mmap.h"

static bool is_exe(const char *path)
{
    return path && g_str_equal(proc_last_name(path), "exe");
}

static bool find_program(int dirfd, const char *path, ProcEntry *entry,
                         ProgramMark *mark)
{
    bool is_open = proc_entry_open(dirfd, path, entry);

    if (is_open && !entry->is_own) {
        return record_find_mark(entry->directory, mark);
    }
    /* As in QEMU, this one works even where /proc is missing. */
    if (!is_open && !g_str_equal(path, "/proc/self/exe")) {
        return false;
    }
    if (!record_find_own_mark(entry->directory, mark)) {
        g_strlcpy(mark->path, real_exec_path, sizeof(mark->path));
    }
    return true;
}

char *proc_exe_follow(int dirfd, const char *path)
{
    g_auto(ProcEntry) entry = PROC_ENTRY_CLOSED;
    g_autofree char *link = NULL;
    struct stat mapped, named;
    ProgramMark mark;

    if (!is_exe(path) || !find_program(dirfd, path, &entry, &mark)) {
        return NULL;
    }
    /* Only the privileged can follow this, to a file that has no name here. */
    link = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, entry.tid,
                           mark.range.start, mark.range.end);
    if (!stat(link, &mapped) &&
        (stat(mark.path, &named) || named.st_dev != mapped.st_dev ||
         named.st_ino != mapped.st_ino)) {
        return g_steal_pointer(&link);
    }
    return g_strdup(mark.path);
}

abi_long proc_exe_readlink(const Call *call)
{
    bool has_dirfd = call->number == TARGET_NR_readlinkat;
    const abi_long *arg = call->arg + has_dirfd;
    const char *path = lock_user_string(arg[0]);
    g_auto(ProcEntry) entry = PROC_ENTRY_CLOSED;
    ProgramMark mark;
    int size = arg[2];

    if (!is_exe(path) || size <= 0 ||
        !find_program(has_dirfd ? call->arg[0] : AT_FDCWD, path, &entry,
                      &mark)) {
        return call_qemu(call);
    }
    size = MIN(size, strlen(mark.path));
    return copy_to_user(arg[1], mark.path, size) ?: size;
}

/* QEMU converts the result, but takes paths only from the guest's memory. */
static abi_long stat_other_path(const Call *call, int index, const char *path)
{
    abi_long copy = target_mmap(0, PATH_MAX, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    Call changed = *call;
    abi_long result;

    if (copy == -1) {
        return -TARGET_ENOMEM;
    }
    g_strlcpy(g2h_untagged(copy), path, PATH_MAX);
    changed.arg[index] = copy;
    result = call_qemu(&changed);
    target_munmap(copy, PATH_MAX);
    return result;
}

abi_long proc_exe_stat(const Call *call)
{
    bool has_dirfd = call->number == TARGET_NR_newfstatat ||
                     call->number == TARGET_NR_statx;
    int flags = !has_dirfd ? 0 :
                call->arg[call->number == TARGET_NR_statx ? 2 : 3];
    g_autofree char *program = flags & AT_SYMLINK_NOFOLLOW ? NULL :
        proc_exe_follow(has_dirfd ? call->arg[0] : AT_FDCWD,
                        lock_user_string(call->arg[has_dirfd]));

    return program ? stat_other_path(call, has_dirfd, program)
                   : call_qemu(call);
}
