/*
 * Executes programs in every way, and prints what each child sees.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *show_argv[] = { "other name", "show", "", "-lid", NULL };
static char *no_strings[] = { NULL };

static int show(int argc, char **argv)
{
    char text[4096] = "";
    struct stat st;
    ssize_t size;
    int fd;

    for (int i = 0; i < argc; i++) {
        printf("[%s]", argv[i]);
    }
    for (char **entry = environ; *entry; entry++) {
        printf("{%s}", *entry);
    }
    if (readlink("/proc/self/exe", text, sizeof(text)) > 0) {
        printf(" exe=%s", text);
    }
    printf(" execfn=%s", (char *)getauxval(AT_EXECFN));
    /* For an open file, the name differs between kernels. */
    if (strncmp((char *)getauxval(AT_EXECFN), "/dev/fd/", 8)) {
        prctl(PR_GET_NAME, text);
        printf(" comm=%s", text);
    }
    printf(" fds=");
    for (fd = 3; fd < 100; fd++) {
        /* Nested, QEMU finds no getrandom and keeps /dev/urandom open. */
        if (!fstat(fd, &st) && !S_ISCHR(st.st_mode)) {
            printf("%d,", fd);
        }
    }
    fd = open("/proc/self/environ", O_RDONLY);
    size = read(fd, text, sizeof(text));
    printf(" environ=%zd bytes\n", size);
    return 7;
}

static void finish(pid_t pid)
{
    int status;

    waitpid(pid, &status, 0);
    printf("status 0x%x\n", status);
}

static void run_at(int dirfd, const char *name, char **argv, char **envp,
                   int flags)
{
    pid_t pid = fork();

    if (!pid) {
        execveat(dirfd, name, argv, envp, flags);
        printf("%s: %s\n", name, strerror(errno));
        _exit(1);
    }
    finish(pid);
}

static void spawn(const char *name)
{
    pid_t pid;
    int error = posix_spawn(&pid, name, NULL, NULL, show_argv, no_strings);

    if (error) {
        printf("spawn %s: %s\n", name, strerror(error));
    } else {
        finish(pid);
    }
}

static void vfork_failing(void)
{
    volatile int error = 0;     /* the child writes it */
    pid_t pid = vfork();

    if (!pid) {
        execve("missing", show_argv, no_strings);
        error = errno;
        _exit(1);
    }
    printf("vfork: %s\n", strerror(error));
    finish(pid);
}

static void ways(void)
{
    char *envp[] = { "B=2", "LD_LIBRARY_PATH=/guest", "QEMU_VERSION=1",
                     "_GUEST_A=1", "A=", NULL };
    int self = open("exec", O_RDONLY | O_CLOEXEC);
    int memory = dup3(memfd_create("copy", MFD_CLOEXEC), 20, O_CLOEXEC);
    int directory = dup3(open(".", O_PATH | O_CLOEXEC), 21, O_CLOEXEC);

    run_at(AT_FDCWD, "./exec", show_argv, envp, 0);
    run_at(AT_FDCWD, "/proc/self/exe", show_argv, no_strings, 0);
    run_at(directory, "exec", show_argv, no_strings, 0);
    while (sendfile(memory, self, NULL, 1 << 20) > 0) {
        continue;
    }
    run_at(memory, "", show_argv, no_strings, AT_EMPTY_PATH);
    spawn("exec");
}

static void errors(char **names)
{
    static char huge[33 * 65536];   /* the limit is 32 of the host's pages */
    char *huge_argv[] = { memset(huge, 'x', sizeof(huge) - 1), NULL };

    for (; *names; names++) {
        spawn(*names);
    }
    run_at(AT_FDCWD, "", show_argv, no_strings, 0);
    run_at(99, "exec", show_argv, no_strings, 0);
    run_at(AT_FDCWD, "exec", show_argv, no_strings, 1);
    run_at(AT_FDCWD, "link", show_argv, no_strings, AT_SYMLINK_NOFOLLOW);
    run_at(open("script", O_CLOEXEC), "", show_argv, no_strings, AT_EMPTY_PATH);
    run_at(AT_FDCWD, "exec", huge_argv, no_strings, 0);
    vfork_failing();
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc > 1 && !strcmp(argv[1], "ways")) {
        ways();
    } else if (argc > 1 && !strcmp(argv[1], "errors")) {
        errors(argv + 2);
    } else if (argc > 1 && !strcmp(argv[1], "spawn")) {
        for (int i = 2; i < argc; i++) {
            spawn(argv[i]);
        }
    } else {
        return show(argc, argv);
    }
    return 0;
}
