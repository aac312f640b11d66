/*
 * Process 1 of the virtual machine
 *
 * It mounts the host's files, then runs the job in each directory that is named
 * on the console. machine.py has the other side.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <net/if.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHARE_OPTIONS "trans=virtio,msize=512000,"
#define MULTIARCH "aarch64-linux-gnu"
#define LOADER "ld-linux-aarch64.so.1"
#define ORPHAN_SECONDS 30

#define must(call) ({ \
    long result = (call); \
    if (result < 0) { \
        err(125, "%s", #call); \
    } \
    result; })

/* Returns the strings of a file in which each ends with a NUL. */
static char **read_words(const char *path)
{
    FILE *file = fdopen(must(open(path, O_RDONLY)), "r");
    char **words = NULL;

    for (size_t count = 0, size;; count++) {
        words = reallocarray(words, count + 1, sizeof(*words));
        words[count] = NULL;
        if (getdelim(&words[count], &size, '\0', file) < 0) {
            words[count] = NULL;
            fclose(file);
            return words;
        }
    }
}

static void mount_at(const char *source, const char *path, const char *type,
                     unsigned long flags, const char *options)
{
    mkdir(path, 0755);
    if (mount(source, path, type, flags, options)) {
        err(125, "mounting %s", path);
    }
}

static void load_modules(void)
{
    glob_t found = { 0 };

    glob("*.ko", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        must(syscall(SYS_finit_module,
                     open(found.gl_pathv[i], O_RDONLY | O_CLOEXEC), "", 0));
    }
}

/* Writes go to memory. A moved root, unlike a chroot, allows namespaces. */
static void enter_host_files(void)
{
    mount_at("root", "/host", "9p", MS_RDONLY, SHARE_OPTIONS "cache=loose");
    mount_at("tmpfs", "/changes", "tmpfs", 0, NULL);
    mkdir("/changes/upper", 0755);
    mkdir("/changes/work", 0755);
    mount_at("overlay", "/new", "overlay", 0,
             "lowerdir=/host,upperdir=/changes/upper,workdir=/changes/work");
    must(chdir("/new"));
    must(mount(".", "/", NULL, MS_MOVE, NULL));
    must(chroot("."));
}

static void mount_kernel_files(void)
{
    mount_at("proc", "/proc", "proc", 0, NULL);
    mount_at("none", "/proc/sys/fs/binfmt_misc", "binfmt_misc", 0, NULL);
    mount_at("sysfs", "/sys", "sysfs", 0, NULL);
    mount_at("none", "/dev", "devtmpfs", 0, NULL);
    mount_at("none", "/dev/pts", "devpts", 0, NULL);
    mount_at("tmpfs", "/dev/shm", "tmpfs", 0, NULL);
    must(symlink("/proc/self/fd", "/dev/fd"));
    must(symlink("fd/0", "/dev/stdin"));
    must(symlink("fd/1", "/dev/stdout"));
    must(symlink("fd/2", "/dev/stderr"));
}

static void raise_loopback(void)
{
    struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
    int fd = must(socket(AF_INET, SOCK_DGRAM, 0));

    must(ioctl(fd, SIOCSIFFLAGS, &request));
    close(fd);
}

/* The paths are the arm64 libraries, then the writable directories. */
static void set_up(char **paths)
{
    load_modules();
    enter_host_files();
    mount_kernel_files();
    mount_at(*paths++, "/usr/lib/" MULTIARCH, NULL, MS_BIND, NULL);
    unlink("/lib/" LOADER);
    must(symlink("/usr/lib/" MULTIARCH "/" LOADER, "/lib/" LOADER));
    for (int i = 0; paths[i]; i++) {
        char tag[32];

        snprintf(tag, sizeof(tag), "writable%d", i);
        mount_at(tag, paths[i], "9p", 0, SHARE_OPTIONS "cache=mmap");
    }
    raise_loopback();
    must(setrlimit(RLIMIT_CORE, &(struct rlimit) { 0, 0 }));
}

static void redirect(int fd, const char *path, int flags)
{
    must(dup2(must(open(path, flags | O_CLOEXEC)), fd));
}

static void start_command(void)
{
    char **command = read_words("command");

    environ = read_words("environment");
    redirect(STDIN_FILENO, "stdin", O_RDONLY);
    redirect(STDOUT_FILENO, "stdout", O_WRONLY | O_APPEND);
    redirect(STDERR_FILENO, "stderr", O_WRONLY | O_APPEND);
    must(chdir(*read_words("directory")));
    setsid();
    execvp(command[0], command);
    err(127, "%s", command[0]);
}

static void interrupt(int sig)
{
}

/* Orphans get some time, because the cache's writer is one. */
static void run_job(const char *directory)
{
    pid_t command;
    int status, fd;

    must(chdir(directory));
    must(prctl(PR_SET_CHILD_SUBREAPER, 1));
    signal(SIGCHLD, SIG_DFL);
    command = must(fork());
    if (command == 0) {
        start_command();
    }
    while (must(wait(&status)) != command) {
        continue;
    }
    sigaction(SIGALRM, &(struct sigaction) { .sa_handler = interrupt }, NULL);
    alarm(ORPHAN_SECONDS);
    while (wait(NULL) > 0) {
        continue;
    }
    sync();
    fd = must(creat("status.new", 0644));
    dprintf(fd, "%d", status);
    must(close(fd));
    must(rename("status.new", "status"));
}

int main(void)
{
    char line[4096];

    set_up(read_words("/paths"));
    signal(SIGCHLD, SIG_IGN);
    puts("ready for jobs");
    fflush(stdout);
    while (fgets(line, sizeof(line), stdin)) {
        if (must(fork()) == 0) {
            run_job(strtok(line, "\n"));
            _exit(0);
        }
    }
    return 1;
}
