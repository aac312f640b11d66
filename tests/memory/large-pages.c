/*
 * Preloaded into the emulator, this makes the host's pages PAGE bytes large
 *
 * It rounds and refuses as such a kernel does, so the logic for large pages can
 * be tested without a virtual machine. The loader's mappings get past it, so
 * native libraries cannot be used.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUND(size) (((size) + PAGE - 1) & -(size_t)PAGE)
#define CHECK(address, failure) do { \
    if ((uintptr_t)(address) % PAGE) { \
        errno = EINVAL; \
        return failure; \
    } } while (0)

int getpagesize(void)
{
    return PAGE;
}

static void *find_room(void *hint, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *wide, *room;

    hint = (void *)ROUND((uintptr_t)hint);
    if (hint && syscall(SYS_mmap, hint, size, 0L, flags | MAP_FIXED_NOREPLACE,
                        -1L, 0L) != -1) {
        return hint;
    }
    wide = (char *)syscall(SYS_mmap, 0L, size + PAGE, 0L, flags, -1L, 0L);
    if (wide == MAP_FAILED) {
        return wide;
    }
    room = (char *)ROUND((uintptr_t)wide);
    syscall(SYS_munmap, wide, room - wide);
    syscall(SYS_munmap, room + size, wide + PAGE - room);
    return room;
}

void *mmap64(void *at, size_t size, int prot, int flags, int fd, off_t offset)
{
    CHECK(offset, MAP_FAILED);
    if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE))) {
        at = find_room(at, ROUND(size));
        flags |= MAP_FIXED;
    }
    CHECK(at, MAP_FAILED);
    return (void *)syscall(SYS_mmap, at, ROUND(size), prot, flags, fd, offset);
}

void *mremap(void *old, size_t old_size, size_t size, int flags, ...)
{
    va_list rest;
    void *new;

    va_start(rest, flags);
    new = va_arg(rest, void *);
    va_end(rest);
    CHECK(old, MAP_FAILED);
    old_size = ROUND(old_size);
    size = ROUND(size);
    if (!(flags & MREMAP_FIXED)) {
        new = (void *)syscall(SYS_mremap, old, old_size, size, 0L, 0L);
        if (new != MAP_FAILED || errno == EFAULT || !flags) {
            return new;
        }
        new = find_room(NULL, size);
    }
    CHECK(new, MAP_FAILED);
    return (void *)syscall(SYS_mremap, old, old_size, size,
                           flags | MREMAP_FIXED, new);
}

int munmap(void *at, size_t size)
{
    CHECK(at, -1);
    return syscall(SYS_munmap, at, ROUND(size));
}

int mprotect(void *at, size_t size, int prot)
{
    CHECK(at, -1);
    return syscall(SYS_mprotect, at, ROUND(size), prot);
}

int madvise(void *at, size_t size, int advice)
{
    CHECK(at, -1);
    return syscall(SYS_madvise, at, ROUND(size), advice);
}

int msync(void *at, size_t size, int flags)
{
    CHECK(at, -1);
    return syscall(SYS_msync, at, ROUND(size), flags);
}

int mincore(void *at, size_t size, unsigned char *vector)
{
    CHECK(at, -1);
    for (size_t i = 0; i < ROUND(size) / PAGE; i++) {
        if (syscall(SYS_mincore, (char *)at + i * PAGE, 1L, vector + i)) {
            return -1;
        }
    }
    return 0;
}
