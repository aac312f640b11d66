/*
 * What the test programs share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The output is compared with a direct run, which must pass every CHECK. */
#define SHOW(number) printf("%s = %lld\n", #number, (long long)(number))
#define SHOW_TEXT(text) show_text(#text, (const char *)(text))
#define CHECK(truth) check(!!(truth), #truth, __LINE__)

/* For main(): the command line names the scenarios to run, or else all run. */
#define RUN(scenario) run_scenario(argc, argv, #scenario, scenario)

static inline void show_text(const char *name, const char *text)
{
    printf("%s = %s\n", name, text ? text : "(null)");
}

static inline void check(bool truth, const char *text, int line)
{
    if (!truth) {
        printf("line %d: failed: %s\n", line, text);
        fflush(stdout);
        _exit(1);
    }
}

static inline void run_scenario(int argc, char **argv, const char *name,
                                void (*scenario)(void))
{
    bool wanted = argc == 1;

    for (int i = 1; i < argc; i++) {
        wanted |= !strcmp(argv[i], name);
    }
    if (wanted) {
        printf("== %s\n", name);
        fflush(stdout);
        scenario();
    }
}

/* The child has no stderr, where QEMU would announce a fatal signal. */
static inline pid_t start_child(void (*body)(void))
{
    const struct rlimit no_core = { 0, 0 };
    pid_t child;

    fflush(NULL);
    child = fork();
    CHECK(child >= 0);
    if (!child) {
        setrlimit(RLIMIT_CORE, &no_core);
        close(STDERR_FILENO);
        CHECK(open("/dev/null", O_WRONLY) == STDERR_FILENO);
        body();
        exit(0);
    }
    return child;
}

/* Returns the exit status, or minus the fatal signal. */
static inline int finish_child(pid_t child)
{
    int status;

    while (waitpid(child, &status, 0) < 0) {
        CHECK(errno == EINTR);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static inline int in_child(void (*body)(void))
{
    return finish_child(start_child(body));
}

static inline pthread_t start_thread(void *(*body)(void *), void *arg)
{
    pthread_t thread;

    CHECK(!pthread_create(&thread, NULL, body, arg));
    return thread;
}

static inline intptr_t finish_thread(pthread_t thread)
{
    void *result;

    CHECK(!pthread_join(thread, &result));
    return (intptr_t)result;
}

static inline void handle(int number, void (*handler)(int, siginfo_t *, void *),
                          int flags)
{
    struct sigaction action;

    memset(&action, 0, sizeof(action));
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | flags;
    CHECK(!sigaction(number, &action, NULL));
}

static inline void mask_signal(int how, int number)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, number);
    CHECK(!pthread_sigmask(how, &set, NULL));
}

typedef struct Memory {
    long mapped_kib, resident_kib;
} Memory;

/* QEMU does not emulate statm, so this counts the emulator's memory too. */
static inline Memory memory_in_use(void)
{
    FILE *statm = fopen("/proc/self/statm", "r");
    long mapped, resident;

    CHECK(statm && fscanf(statm, "%ld %ld", &mapped, &resident) == 2);
    fclose(statm);
    return (Memory) { mapped * 4, resident * 4 };
}

static inline void check_flat_memory(void (*step)(void), long count)
{
    long before, growth;

    /* Pools and caches may fill up first. */
    for (long i = 0; i < 200; i++) {
        step();
    }
    before = memory_in_use().resident_kib;
    for (long i = 0; i < count; i++) {
        step();
    }
    growth = memory_in_use().resident_kib - before;
    if (growth > 4096) {
        SHOW(growth);
    }
    CHECK(growth <= 4096);
}

#endif
