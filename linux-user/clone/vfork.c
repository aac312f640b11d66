/*
 * What programs need of vfork, on top of QEMU's fork
 *
 * The child holds a close-on-exec pipe to its parent. A child that closes it
 * only lets the parent go on early.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sched.h>
#include "qemu.h"
#include "user-internals.h"
#include "linux-user/clone/fork.h"
#include "linux-user/clone/vfork.h"

/* Away from the guest's usual numbers, yet in the kernel's initial table. */
#define CHILD_PIPE_FD 60
#define WINDOW_SIZE 2040

/* The bytes above the parent's stack pointer, at the fork and at the exit. */
typedef struct StackChange {
    size_t size;
    uint8_t before[WINDOW_SIZE];
    uint8_t after[WINDOW_SIZE];
} StackChange;

QEMU_BUILD_BUG_ON(sizeof(StackChange) > PIPE_BUF);

typedef struct Vfork {
    int pipe;
    ino_t pipe_inode;
    bool shares_memory;
    abi_ulong sp;
    StackChange change;
} Vfork;

static __thread Vfork *starting;
static Vfork *to_parent;

static bool still_holds_pipe(const Vfork *vfork)
{
    struct stat st;

    return !fstat(vfork->pipe, &st) && S_ISFIFO(st.st_mode) &&
           st.st_ino == vfork->pipe_inode;
}

static pid_t plain_fork(void)
{
    pid_t pid = fork_host();

    /* A grandchild must not keep its grandparent waiting. */
    if (pid == 0 && to_parent) {
        if (still_holds_pipe(to_parent)) {
            close(to_parent->pipe);
        }
        g_clear_pointer(&to_parent, g_free);
    }
    return pid;
}

pid_t vfork_fork(CPUArchState *env, unsigned int flags)
{
    int fds[2];
    pid_t pid;

    if (!(flags & CLONE_VFORK) || pipe2(fds, O_CLOEXEC) < 0) {
        return plain_fork();
    }
    starting = g_new0(Vfork, 1);
    starting->shares_memory = flags & CLONE_VM;
    starting->sp = get_sp_from_cpustate(env);

    pid = plain_fork();
    starting->pipe = fds[pid == 0];
    close(fds[pid != 0]);
    return pid;
}

static void start_child(Vfork *vfork)
{
    int moved = fcntl(vfork->pipe, F_DUPFD_CLOEXEC, CHILD_PIPE_FD);
    StackChange *change = &vfork->change;
    struct stat st;

    close(vfork->pipe);
    vfork->pipe = moved;
    vfork->pipe_inode = fstat(moved, &st) ? 0 : st.st_ino;

    change->size = WINDOW_SIZE;
    if (copy_from_user(change->before, vfork->sp, change->size)) {
        change->size = MIN(TARGET_PAGE_ALIGN(vfork->sp) - vfork->sp,
                           WINDOW_SIZE);
        copy_from_user(change->before, vfork->sp, change->size);
    }
    to_parent = vfork;
}

static void wait_for_child(Vfork *vfork)
{
    StackChange *change = &vfork->change;
    ssize_t size = RETRY_ON_EINTR(read(vfork->pipe, change, sizeof(*change)));

    close(vfork->pipe);
    if (size == sizeof(*change) && vfork->shares_memory) {
        /* Only what changed: other threads may have written to the rest. */
        for (size_t i = 0; i < MIN(change->size, WINDOW_SIZE); i++) {
            if (change->after[i] != change->before[i]) {
                put_user_u8(change->after[i], vfork->sp + i);
            }
        }
    }
    g_free(vfork);
}

void vfork_end(pid_t pid)
{
    Vfork *vfork = g_steal_pointer(&starting);
    int fork_errno = errno;

    if (vfork && pid == 0) {
        start_child(vfork);
    } else if (vfork) {
        wait_for_child(vfork);
    }
    errno = fork_errno;
}

void vfork_exit(void)
{
    StackChange *change = to_parent ? &to_parent->change : NULL;

    if (change && still_holds_pipe(to_parent) &&
        !copy_from_user(change->after, to_parent->sp, change->size) &&
        write(to_parent->pipe, change, sizeof(*change)) < 0) {
        /* The parent is gone. */
    }
}
