/*
 * A program of named cases, each of which prints what Linux tells it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_LINUX_CASES_H
#define TESTS_LINUX_CASES_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

typedef char *Words[];

typedef struct Case {
    const char *name;
    void (*run)(void);
} Case;

static Case cases[32];
static int case_count;
static char *program;

/* The tests run each CASE. A STEP is for a case to execute. */
#define STEP(name)                                                  \
    static void name(void);                                         \
    static void __attribute__((constructor)) add_##name(void)       \
    {                                                               \
        cases[case_count++] = (Case) { #name, name };               \
    }                                                               \
    static void name(void)
#define CASE STEP
/* These exist for one guest. */
#define X86_CASE STEP
#define ARM_CASE STEP

/* These print the expression too. OK() leaves out a value that varies. */
#define SHOW(expression) show(#expression, (long)(expression), true)
#define OK(expression) show(#expression, (long)(expression), false)

static inline long show(const char *what, long result, bool with_value)
{
    if (result == -1) {
        printf("%s: %s\n", what, strerror(errno));
    } else if (with_value) {
        printf("%s: %ld\n", what, result);
    } else {
        printf("%s: ok\n", what);
    }
    return result;
}

static inline void handle(int sig, void (*handler)(int))
{
    sigaction(sig, &(struct sigaction) { .sa_handler = handler }, NULL);
}

static inline int status_of(pid_t child)
{
    int status;

    return waitpid(child, &status, __WALL) < 0 ? -1 : status;
}

/* Runs the statements in a child, and prints how that ended. */
#define IN_CHILD(...)                                               \
    do {                                                            \
        pid_t child_ = fork();                                      \
        if (child_ == 0) {                                          \
            __VA_ARGS__;                                            \
            _exit(0);                                               \
        }                                                           \
        printf("child: 0x%x\n", status_of(child_) & ~WCOREFLAG);     \
    } while (0)

static inline int execute(const char *step)
{
    return execl(program, program, step, NULL);
}

static char file_text[1 << 16];

static inline int read_file(int directory, const char *path)
{
    int fd = openat(directory, path, O_RDONLY), size = 0, part;

    while ((part = read(fd, file_text + size,
                        sizeof(file_text) - 1 - size)) > 0) {
        size += part;
    }
    file_text[size] = '\0';
    close(fd);
    return size;
}

static inline void show_line(const char *path, const char *label)
{
    char *line;

    read_file(AT_FDCWD, path);
    line = strstr(file_text, label) ?: "missing";
    printf("%.*s\n", (int)strcspn(line, "\n"), line);
}

static inline void *shared_page(void)
{
    return mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                -1, 0);
}

static inline void *in_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;

    pthread_create(&thread, NULL, routine, argument);
    pthread_join(thread, &argument);
    return argument;
}

int main(int argc, char **argv)
{
    program = argv[0];
    setbuf(stdout, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit) { 0, 0 });
    for (int i = 0; argc > 1 && i < case_count; i++) {
        if (!strcmp(cases[i].name, argv[1])) {
            cases[i].run();
            return 0;
        }
    }
    return 99;
}

#endif
