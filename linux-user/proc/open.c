/*
 * Opening the files in /proc whose content must be the guest's
 *
 * The kernel's file is opened first, so that its errors, a Landlock ruleset and
 * the number of the descriptor are all as usual. A corrected copy then takes
 * its place.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/path.h"
#include "qemu.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/proc/entry.h"
#include "linux-user/proc/exe.h"
#include "linux-user/proc/identity.h"
#include "linux-user/proc/open.h"
#include "linux-user/proc/status.h"
#include "linux-user/task/record.h"
#include "fd-trans.h"

typedef struct Opening {
    CPUArchState *env;
    int dirfd;
    const char *path;
    struct open_how_ver0 how;   /* with the host's flags */
    bool is_openat2;
} Opening;

typedef struct ProcFile {
    const char *name;
    abi_long (*open)(const Opening *opening, const struct ProcFile *file);
    bool (*correct)(const ProcEntry *entry, GString *text);
} ProcFile;

static abi_long open_as(const Opening *opening, const char *name)
{
    const struct open_how_ver0 *how = &opening->how;
    bool is_anchored = how->resolve & (RESOLVE_IN_ROOT | RESOLVE_BENEATH);

    name = is_anchored ? name : path(name);
    return opening->is_openat2 ?
        call_kernel(__NR_openat2, opening->dirfd, name, how, sizeof(*how)) :
        call_kernel(__NR_openat, opening->dirfd, name, how->flags, how->mode);
}

static void put_in_place(const Opening *opening, int fd, int copy)
{
    if (copy >= 0) {
        dup3(copy, fd, opening->how.flags & O_CLOEXEC);
        close(copy);
    }
}

static int file_with(const char *name, const GString *text)
{
    int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);

    if (fd >= 0 && pwrite(fd, text->str, text->len, 0) != text->len) {
        close(fd);
        return -1;
    }
    fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
    return fd;
}

static abi_long open_corrected(const Opening *opening, const ProcFile *file)
{
    g_auto(ProcEntry) entry = PROC_ENTRY_CLOSED;
    g_autoptr(GString) text = NULL;
    abi_long fd = open_as(opening, opening->path);

    if (fd >= 0 && proc_holds(fd) &&
        proc_entry_open(opening->dirfd, opening->path, &entry)) {
        text = record_read_file(openat(entry.directory, file->name,
                                       O_RDONLY | O_CLOEXEC));
    }
    if (text && file->correct(&entry, text)) {
        put_in_place(opening, fd, file_with(file->name, text));
    }
    return fd;
}

static abi_long open_identity(const Opening *opening, const ProcFile *file)
{
    return identity_is_published() ? open_as(opening, opening->path)
                                   : open_corrected(opening, file);
}

/* QEMU can list our own mappings, but knows only one path for them. */
static abi_long open_mappings(const Opening *opening, const ProcFile *file)
{
    g_auto(ProcEntry) entry = PROC_ENTRY_CLOSED;
    g_autofree char *own = g_strconcat("/proc/self/", file->name, NULL);
    abi_long fd = open_as(opening, opening->path);

    if (fd == -TARGET_ENOENT && g_str_equal(opening->path, own)) {
        return get_errno(do_guest_openat(opening->env, AT_FDCWD, own, O_RDONLY,
                                         0, false));
    }
    if (fd >= 0 && proc_entry_open(opening->dirfd, opening->path, &entry) &&
        entry.is_own) {
        put_in_place(opening, fd, do_guest_openat(opening->env, AT_FDCWD, own,
                                                  O_RDONLY, 0, false));
    }
    return fd;
}

static abi_long open_program(const Opening *opening, const ProcFile *file)
{
    g_autofree char *program =
        (opening->how.flags & O_NOFOLLOW) || opening->how.resolve ? NULL :
        proc_exe_follow(opening->dirfd, opening->path);

    return program ? call_kernel(__NR_openat, AT_FDCWD, program,
                                 opening->how.flags, opening->how.mode)
                   : open_as(opening, opening->path);
}

static bool is_in_proc(const Opening *opening)
{
    g_autofree char *parent = g_path_get_dirname(opening->path);
    int directory = openat(opening->dirfd, parent, O_PATH | O_CLOEXEC);
    bool result = directory >= 0 && proc_holds(directory);

    if (directory >= 0) {
        close(directory);
    }
    return result;
}

static GArray *list_processors(const char *hosts)
{
    GArray *numbers = g_array_new(false, false, sizeof(int));
    g_auto(GStrv) lines = g_strsplit(hosts, "\n", 0);
    int number;

    for (char **line = lines; *line; line++) {
        if (sscanf(*line, "processor : %d", &number) == 1) {
            g_array_append_val(numbers, number);
        }
    }
    return numbers;
}

static abi_long open_cpuinfo(const Opening *opening, const ProcFile *file)
{
    abi_long fd = open_as(opening, opening->path);
    g_autoptr(GString) hosts = fd >= 0 && is_in_proc(opening) ?
                               record_read_file(dup(fd)) : NULL;

    if (hosts) {
        g_autoptr(GArray) numbers = list_processors(hosts->str);
        g_autoptr(GString) text = guest_cpuinfo(opening->env, hosts->str,
                                                numbers);

        put_in_place(opening, fd, file_with(file->name, text));
    }
    return fd;
}

static const ProcFile *find_file(const char *name)
{
    static const ProcFile files[] = {
        { "auxv", open_identity, identity_auxv },
        { "cmdline", open_identity, identity_cmdline },
        { "cpuinfo", open_cpuinfo },
        { "environ", open_identity, identity_environ },
        { "exe", open_program },
        { "limits", open_corrected, status_correct_limits },
        { "maps", open_mappings },
        { "smaps", open_mappings },
        { "stat", open_identity, identity_stat },
        { "status", open_corrected, status_correct },
    };

    for (int i = 0; i < ARRAY_SIZE(files); i++) {
        if (g_str_equal(files[i].name, name)) {
            return &files[i];
        }
    }
    return NULL;
}

abi_long proc_open(const Call *call)
{
    bool has_dirfd = call->number == TARGET_NR_openat ||
                     call->number == TARGET_NR_openat2;
    const abi_long *arg = call->arg + has_dirfd;
    Opening opening = {
        .env = call->env,
        .dirfd = has_dirfd ? call->arg[0] : AT_FDCWD,
        .path = lock_user_string(arg[0]),
        .how = { (uint32_t)arg[1], arg[2] },
        .is_openat2 = call->number == TARGET_NR_openat2,
    };
    struct open_how_ver0 *how = &opening.how;
    const ProcFile *file =
        opening.path ? find_file(proc_last_name(opening.path)) : NULL;
    abi_long fd;

    if (likely(!file) ||
        (opening.is_openat2 && (arg[2] != sizeof(*how) ||
                                copy_from_user(how, arg[1], sizeof(*how)))) ||
        (how->flags & O_ACCMODE) != O_RDONLY || how->flags > UINT32_MAX) {
        return call_qemu(call);
    }
    how->flags = (uint32_t)call_host_open_flags(how->flags);
    fd = (how->flags & O_PATH) && file->open != open_program ?
         open_as(&opening, opening.path) : file->open(&opening, file);
    fd_trans_unregister(fd);
    return fd;
}
