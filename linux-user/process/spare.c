/*
 * A copy of the static emulator, for when its files are out of reach
 *
 * It is kept as a mapping, which unlike a descriptor the guest cannot use or
 * close, and executed from a memfd, to which no Landlock rule applies.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <execinfo.h>
#include <link.h>
#include "qemu/atomic.h"
#include "linux-user/process/spare.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "linux-user/task/carried.h"

#ifndef MFD_EXEC
#define MFD_EXEC 0x10
#endif

static const ElfW(Ehdr) *image;
static bool is_running;

static void keep(int fd)
{
    struct stat status;
    void *mapped;

    if (fd < 0) {
        return;
    }
    mapped = fstat(fd, &status) ? MAP_FAILED :
             mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapped != MAP_FAILED) {
        qatomic_store_release(&image, mapped);
    }
    close(fd);
}

void spare_prepare(void)
{
    g_autofree char *path = NULL;
    void *frame;

    if (qatomic_read(&image)) {
        return;
    }
    /* This loads the unwinder, without which the first thread cannot exit. */
    backtrace(&frame, 1);
    path = location_is_static() ? g_strdup("/proc/self/exe") :
           g_strconcat(location_self(), "-static", NULL);
    if (location_is_static() || settings_trusts(path)) {
        keep(open(path, O_RDONLY | O_CLOEXEC));
    }
}

bool spare_is_running(void)
{
    return is_running;
}

/* Without the symbols and debugging information that follow. */
static size_t loaded_size(void)
{
    const ElfW(Phdr) *segments = (const void *)image + image->e_phoff;
    size_t size = 0;

    for (int i = 0; i < image->e_phnum; i++) {
        size = MAX(size, segments[i].p_offset + segments[i].p_filesz);
    }
    return size;
}

int spare_open(void)
{
    int fd;

    if (!qatomic_load_acquire(&image)) {
        return -1;
    }
    fd = memfd_create("qemu-lid", MFD_EXEC);
    if (fd < 0 && errno == EINVAL) {
        fd = memfd_create("qemu-lid", 0);
    }
    if (fd >= 0 && qemu_write_full(fd, image, loaded_size()) != loaded_size()) {
        close(fd);
        return -1;
    }
    return fd;
}

void spare_restore(void)
{
    static char *no_lids[] = { (char *)"none", NULL };
    const char *fd = carried_take(SPARE_KEY);

    if (fd) {
        is_running = true;
        settings.lids = no_lids;
        keep(atoi(fd));
    }
}
