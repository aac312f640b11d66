/*
 * Preloaded into the emulator, to disturb only the cache's writer.
 *
 * SABOTAGE_STEP counts the writer's calls that change files.  At that call it
 * is killed; or, with SABOTAGE_FIFO, it waits for that FIFO to be opened.
 * It also dies if it allocates, which could deadlock in a threaded program.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int steps_left;
static char *fifo;

static void __attribute__((constructor)) read_variables(void)
{
    steps_left = atoi(getenv("SABOTAGE_STEP"));
    fifo = getenv("SABOTAGE_FIFO");
}

static bool in_writer(void)
{
    char name[16];

    prctl(PR_GET_NAME, name);
    return !strcmp(name, "qemu-lid-cache");
}

static void step(void)
{
    if (!in_writer() || steps_left--) {
        return;
    }
    if (fifo) {
        close(open(fifo, O_RDONLY));
    } else {
        kill(getpid(), SIGKILL);
    }
}

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

void *malloc(size_t size)
{
    if (in_writer()) {
        abort();
    }
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    if (in_writer()) {
        abort();
    }
    return __libc_calloc(count, size);
}

int ftruncate64(int fd, off64_t size)
{
    step();
    return syscall(SYS_ftruncate, fd, size);
}

ssize_t write(int fd, const void *data, size_t size)
{
    ssize_t first = syscall(SYS_write, fd, data, size / 2);

    if (first < 0) {
        return first;
    }
    step();
    return first + syscall(SYS_write, fd, data + first, size - first);
}

int fchmod(int fd, mode_t mode)
{
    step();
    return syscall(SYS_fchmod, fd, mode);
}

int renameat(int from_dir, const char *from, int to_dir, const char *to)
{
    step();
    return syscall(SYS_renameat2, from_dir, from, to_dir, to, 0);
}
