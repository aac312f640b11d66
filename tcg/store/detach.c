/*
 * Running a job in a copy of this process that nobody notices
 *
 * A short-lived go-between shares our memory, lets go of our files and forks
 * the worker.  Waiting for it means that pipes, sockets and locks are released
 * when this process ends, however late the worker is scheduled.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include "tcg/store/detach.h"

#define STACK_SIZE          (1 << 20)
#define WORKER_NICENESS     5
/* Ends a worker that hangs, say on a network file system. */
#define WORKER_SECONDS      120

static void close_between(unsigned first, unsigned last)
{
    struct rlimit limit;

    if (first > last || !syscall(SYS_close_range, first, last, 0) ||
        getrlimit(RLIMIT_NOFILE, &limit)) {
        return;
    }
    for (unsigned fd = first; fd <= last && fd < limit.rlim_cur; fd++) {
        close(fd);
    }
}

static void close_others(const TbcJob *job)
{
    unsigned first = 0, next;

    do {
        next = G_MAXINT;
        for (size_t i = 0; i < job->kept_count; i++) {
            if (job->kept_fds[i] >= (int)first) {
                next = MIN(next, job->kept_fds[i]);
            }
        }
        if (next > first) {
            close_between(first, next - 1);
        }
        first = next + 1;
    } while (next != G_MAXINT);
}

static G_GNUC_NORETURN void work(const TbcJob *job)
{
    static char *no_variables[1];
    const struct rlimit no_core = { 0, 0 };
    sigset_t none;

    environ = no_variables;
    prctl(PR_SET_NAME, "qemu-lid-cache");
    setrlimit(RLIMIT_CORE, &no_core);
    setpriority(PRIO_PROCESS, 0,
                getpriority(PRIO_PROCESS, 0) + WORKER_NICENESS);
    for (int sig = 1; sig < NSIG; sig++) {
        signal(sig, sig == SIGXFSZ || sig == SIGPIPE ? SIG_IGN : SIG_DFL);
    }
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(WORKER_SECONDS);

    job->run(job->opaque);
    _exit(0);
}

static int go_between(void *opaque)
{
    const TbcJob *job = opaque;
    long pid;

    close_others(job);
    if (setsid() < 0 || chdir("/")) {
        return 1;
    }
    pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (pid == 0) {
        work(job);
    }
    return pid < 0;
}

bool tbc_detach(const TbcJob *job)
{
    const int flags = CLONE_VM | CLONE_VFORK;
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    sigset_t all, saved;
    int status = 0;
    pid_t pid;

    if (stack == MAP_FAILED) {
        return false;
    }
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &saved);

    /* With no exit signal, it is hidden from the guest's wait() as well. */
    pid = clone(go_between, stack + STACK_SIZE, flags, (void *)job);
    if (pid < 0 && errno == EINVAL) {
        /* We are being emulated ourselves, and QEMU insists on SIGCHLD. */
        pid = clone(go_between, stack + STACK_SIZE, flags | SIGCHLD,
                    (void *)job);
    }
    if (pid > 0) {
        waitpid(pid, &status, __WALL);
    }
    sigprocmask(SIG_SETMASK, &saved, NULL);
    munmap(stack, STACK_SIZE);
    return pid > 0 && status == 0;
}

bool tbc_adopts_orphans(void)
{
    int is_subreaper = 0;

    prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
    return is_subreaper || getpid() == 1;
}
