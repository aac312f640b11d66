/*
 * Code that changes through a descriptor: a library's file, or /proc/self/mem
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/magic.h>
#include <sys/vfs.h>
#include "qemu.h"
#include "exec/exec-all.h"
#include "exec/page-protection.h"
#include "linux-user/code/checked.h"
#include "linux-user/code/file-writes.h"
#include "linux-user/object/guest-object.h"
#include "tcg/cache/cache.h"

/* Until then, no write needs a second look. */
static bool process_memory_was_opened;

void (*code_memory_observer)(const char *path, uint64_t start, uint64_t size);

static char *path_of(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

    return g_file_read_link(link, NULL) ?: g_strdup("");
}

/* It may be another process's, and then code is only translated again. */
static bool is_process_memory(int fd)
{
    g_autofree char *path = NULL;
    struct statfs volume;

    if (fstatfs(fd, &volume) || volume.f_type != PROC_SUPER_MAGIC) {
        return false;
    }
    path = path_of(fd);
    return !*path || g_str_has_suffix(path, "/mem");
}

static void check_objects_from(const char *path)
{
    GuestObject *object;

    WITH_MMAP_LOCK_GUARD() {
        QTAILQ_FOREACH(object, &guest_objects, next) {
            if (g_str_equal(object->path, path)) {
                checked_code_add(object->text_start, object->text_end - 1);
            }
        }
    }
}

int code_file_opened(int fd, int flags)
{
    g_autofree char *path = NULL;
    struct stat status;

    if (fd < 0 || (flags & O_ACCMODE) == O_RDONLY || (flags & O_EXCL) ||
        fstat(fd, &status) || !S_ISREG(status.st_mode)) {
        return fd;
    }
    /* A library that was just truncated is about to be written, too. */
    path = path_of(fd);
    check_objects_from(path);
    if (!status.st_size && is_process_memory(fd)) {
        qatomic_set(&process_memory_was_opened, true);
    }
    return fd;
}

void code_was_written(uint64_t start, uint64_t last)
{
    WITH_MMAP_LOCK_GUARD() {
        tb_cache_drop_range(start, last,
                            "it was written through /proc/PID/mem");
        guest_object_may_change(start, last);
        tb_invalidate_phys_range(start, last);
    }
}

void code_after_syscall(int number, int fd, abi_long offset, abi_long result)
{
    vaddr start;

    if (likely(!qatomic_read(&process_memory_was_opened)) || result <= 0) {
        return;
    }
    switch (number) {
    case TARGET_NR_write:
    case TARGET_NR_writev:
        offset = -1;
        break;
    case TARGET_NR_pwrite64:
    case TARGET_NR_pwritev:
    case TARGET_NR_pwritev2:
        break;
    default:
        return;
    }
    if (!is_process_memory(fd)) {
        return;
    }
    start = (offset == -1 ? lseek(fd, 0, SEEK_CUR) - result : offset) -
            guest_base;
    code_was_written(start, start + result - 1);
    if (code_memory_observer) {
        g_autofree char *path = path_of(fd);

        code_memory_observer(path, start + guest_base, result);
    }
}
