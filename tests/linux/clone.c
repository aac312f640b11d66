/*
 * The flags of clone and clone3
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sched.h>
#include <linux/sched.h>
#include <malloc.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include "cases.h"

static char stack[1 << 18] __attribute__((aligned(16)));
static int shared;

static pid_t start(int (*routine)(void *), int flags)
{
    return clone(routine, stack + sizeof(stack), flags, NULL);
}

static long clone3(struct clone_args args)
{
    return syscall(SYS_clone3, &args, sizeof(args));
}

static void count_signal(int sig)
{
    shared++;
}

static int signal_fd;

static int change_everything(void *unused)
{
    shared = 40;
    handle(SIGUSR1, SIG_IGN);
    close(signal_fd);
    setrlimit(RLIMIT_AS, &(struct rlimit) { 1, 1 });
    return 3;
}

static int crash(void *nothing)
{
    return __atomic_load_n((int *)nothing, __ATOMIC_RELAXED);
}

static int be_killed(void *unused)
{
    return kill(getpid(), SIGKILL);
}

static int fork_again(void *unused)
{
#ifdef SYS_fork
    pid_t child = syscall(SYS_fork);
#else
    pid_t child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
#endif

    shared += 100;
    return child ? status_of(child) >> 8 : 7;
}

static void *spawn_many(void *unused)
{
    for (int i = 0; i < 3; i++) {
        pid_t child;

        if (posix_spawn(&child, "/bin/true", NULL, NULL,
                        (Words) { "true", NULL }, environ) ||
            status_of(child)) {
            puts("failed");
        }
    }
    return NULL;
}

CASE(vfork_shares_only_memory)
{
    const int flags = CLONE_VM | CLONE_VFORK | SIGCHLD;
    struct signalfd_siginfo info;
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal_fd = signalfd(-1, &set, 0);
    handle(SIGUSR1, count_signal);
    SHOW(status_of(start(change_everything, flags)));
    raise(SIGUSR1);
    raise(SIGRTMIN);
    SHOW(read(signal_fd, &info, sizeof(info)) > 0 &&
         info.ssi_signo == SIGRTMIN);
    SHOW(shared_page() != MAP_FAILED);
    SHOW(status_of(start(crash, flags)) & 127);
    SHOW(status_of(start(be_killed, flags)));
    SHOW(status_of(start(fork_again, flags)));
    SHOW(shared);
}

CASE(spawning)
{
    posix_spawn_file_actions_t actions;
    pthread_t threads[3];
    pid_t child;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    SHOW(posix_spawn(&child, "/missing", &actions, NULL, environ, environ));
    for (int i = 0; i < COUNT(threads); i++) {
        pthread_create(&threads[i], NULL, spawn_many, NULL);
    }
    for (int i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
}

static int answer(void *unused)
{
    while (__atomic_load_n(&shared, __ATOMIC_ACQUIRE) != 1) {
        sched_yield();
    }
    shared = 2;
    return 5;
}

CASE(memory_without_thread)
{
    pid_t child = start(answer, CLONE_VM | SIGCHLD);

    __atomic_store_n(&shared, 1, __ATOMIC_RELEASE);
    SHOW(status_of(child));
    SHOW(shared);
}

static int open_and_move(void *unused)
{
    return dup2(1, 30) < 0 || chdir("/usr");
}

static int open_in_thread(void *unused)
{
    syscall(SYS_dup3, 1, 31, 0);
    __atomic_store_n(&shared, -1, __ATOMIC_RELEASE);
    return 0;
}

CASE(files_and_signals)
{
    pid_t child;

    SHOW(status_of(start(open_and_move, CLONE_FILES | CLONE_FS | SIGCHLD)));
    SHOW(fcntl(30, F_GETFD));
    puts(get_current_dir_name());
    handle(SIGUSR1, count_signal);
    child = start(open_and_move, SIGUSR1);
    SHOW(waitpid(child, NULL, 0));
    SHOW(status_of(child));
    SHOW(shared);
    OK(start(open_in_thread, CLONE_VM | CLONE_SIGHAND | CLONE_THREAD));
    while (__atomic_load_n(&shared, __ATOMIC_ACQUIRE) != -1) {
        sched_yield();
    }
    SHOW(fcntl(31, F_GETFD));
}

CASE(clone3_and_pidfds)
{
    int pidfd, parent_tid;
    siginfo_t info;
    pid_t child;

    SHOW(syscall(SYS_clone3, stack, 8));
    SHOW(syscall(SYS_clone3, NULL, 64));
    SHOW(syscall(SYS_clone3, stack, 8192));
    SHOW(clone3((struct clone_args) { .flags = SIGCHLD }));
    SHOW(clone3((struct clone_args) { .flags = CLONE_THREAD }));
    SHOW(clone3((struct clone_args) { .flags = CLONE_SIGHAND }));
    SHOW(clone3((struct clone_args) { .exit_signal = 65 }));
    SHOW(clone3((struct clone_args) { .stack_size = 4096 }));
    SHOW(clone3((struct clone_args) { .flags = CLONE_PIDFD, .pidfd = 8 }));

    handle(SIGUSR1, count_signal);
    handle(SIGUSR2, SIG_IGN);
    child = clone3((struct clone_args) {
        .flags = CLONE_PIDFD | CLONE_PARENT_SETTID | CLONE_CLEAR_SIGHAND,
        .pidfd = (uintptr_t)&pidfd, .parent_tid = (uintptr_t)&parent_tid,
        .exit_signal = SIGCHLD
    });
    if (!child) {
        kill(getpid(), SIGUSR2);
        _exit(kill(getpid(), SIGUSR1));
    }
    SHOW(parent_tid == child);
    SHOW(fcntl(pidfd, F_GETFD));
    SHOW(poll(&(struct pollfd) { pidfd, POLLIN }, 1, -1));
    SHOW(waitid(P_PIDFD, pidfd, &info, WEXITED));
    SHOW(info.si_status);
}

static void *nothing(void *unused)
{
    return unused;
}

STEP(first_of_namespace)
{
    SHOW(getpid());
    SHOW(system("exit 4"));
    SHOW(in_thread(nothing, (void *)9));
}

static int enter(void *unused)
{
    SHOW(sethostname("inside", 6));
    return execute("first_of_namespace");
}

CASE(namespaces)
{
    const int flags = CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS |
                      CLONE_NEWUTS | CLONE_NEWNET | CLONE_NEWIPC | SIGCHLD;

    SHOW(status_of(start(enter, flags)));
    SHOW(status_of(start(enter, flags | CLONE_VM | CLONE_VFORK)));
    SHOW(start(enter, CLONE_NEWNS | CLONE_FS));
    IN_CHILD(unshare(CLONE_NEWUSER | CLONE_NEWPID),
             execl("/bin/sh", "sh", "-c", "/bin/sh -c 'echo $$'; :", NULL));
    in_thread(nothing, NULL);
    while (read_file(AT_FDCWD, "/proc/self/status") &&
           !strstr(file_text, "Threads:\t1\n")) {
        usleep(1000);
    }
    SHOW(unshare(CLONE_NEWUSER));
}
