/*
 * A guest for the translation cache's tests.  Each argument is an action.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include "guest-code.h"

static char **next_argument;
static int stop;

static void print_answer(void)
{
    printf("%d\n", answer());
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void sort(void)
{
    int numbers[100];

    for (int i = 0; i < 100; i++) {
        numbers[i] = i * 37 % 101;
    }
    qsort(numbers, 100, sizeof(int), compare);
    printf("%d %g\n", numbers[50], strtod("1.25e3", NULL));
}

static void protect_answer(int prot)
{
    assert(!mprotect(answer, 4096, prot));
}

static void patch(void)
{
    protect_answer(PROT_READ | PROT_WRITE | PROT_EXEC);
    __atomic_store_n((char *)answer + ANSWER_BYTE, 0, __ATOMIC_RELAXED);
    protect_answer(PROT_READ | PROT_EXEC);
}

static void poke(void)
{
    int fd = open("/proc/self/mem", O_RDWR);

    assert(pwrite(fd, "", 1, (uintptr_t)answer + ANSWER_BYTE) == 1);
}

static void *await_patch(void *unused)
{
    while (answer() == atoi(ANSWER)) {
        __atomic_store_n(&stop, 1, __ATOMIC_SEQ_CST);
    }
    return NULL;
}

static void patch_under_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, await_patch, NULL);
    while (!__atomic_load_n(&stop, __ATOMIC_SEQ_CST)) {
        usleep(1000);
    }
    patch();
    pthread_join(thread, NULL);
}

static void *count(void *total)
{
    for (int i = 0; i < 50000; i++) {
        __atomic_fetch_add((int *)total, 1, __ATOMIC_RELAXED);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t others[3];
    int total = 0;

    count(&total);
    for (int i = 0; i < 3; i++) {
        pthread_create(&others[i], NULL, count, &total);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(others[i], NULL);
    }
    printf("%d\n", total);
}

static void on_fault(int sig, siginfo_t *info, void *context)
{
    mcontext_t *regs = &((ucontext_t *)context)->uc_mcontext;

    printf("at the load: %d, sum %lld, carry %lld\n",
           PC(*regs) == (uintptr_t)faulting_load, SUM(*regs), CARRY(*regs));
    ADDRESS(*regs) = (uintptr_t)&stop;
}

static void fault(void)
{
    struct sigaction action = {
        .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO
    };

    sigaction(SIGSEGV, &action, NULL);
    printf("%d\n", fault_inside(NULL));
}

static void on_alarm(int sig)
{
    __atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
}

static void spin(void)
{
    sigaction(SIGALRM, &(struct sigaction) { .sa_handler = on_alarm }, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval) { .it_value = { 0, 50000 } },
              NULL);
    while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) {
        continue;
    }
    puts("interrupted");
}

#ifndef STATIC
static void *library;

static void open_library(void)
{
    library = dlopen(*next_argument++, RTLD_NOW);
    assert(library);
    printf("%d\n", ((int (*)(void))dlsym(library, "plugin"))());
}

static void close_library(void)
{
    dlclose(library);
}
#endif

/* Copies one file over another, which keeps its inode. */
static void overwrite(void)
{
    static char content[1 << 20];
    int from = open(*next_argument++, O_RDONLY);
    int to = open(*next_argument++, O_WRONLY);
    ssize_t size = read(from, content, sizeof(content));

    assert(size > 0 && write(to, content, size) == size);
}

static void lock_and_map(void)
{
    int fd = open(*next_argument++, O_RDONLY);

    assert(!flock(fd, LOCK_EX));
    assert(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) != MAP_FAILED);
}

static void execute(void)
{
    fflush(stdout);
    execv(next_argument[0], next_argument);
    abort();
}

static void count_children(void)
{
    printf("no child: %d\n", waitpid(-1, NULL, __WALL) < 0 && errno == ECHILD);
}

static void fork_and_sort(void)
{
    fflush(stdout);
    if (fork() == 0) {
        sort();
        exit(0);
    }
    wait(NULL);
}

static void print_address(void)
{
    printf("%p\n", stdout);
}

static void await_input(void)
{
    puts("ready");
    fflush(stdout);
    getchar();
}

static const struct {
    const char *name;
    void (*run)(void);
} actions[] = {
    { "answer", print_answer }, { "sort", sort }, { "patch", patch },
    { "poke", poke }, { "patch-under-thread", patch_under_thread },
    { "threads", threads }, { "fault", fault }, { "spin", spin },
#ifndef STATIC
    { "open", open_library }, { "close", close_library },
#endif
    { "overwrite", overwrite }, { "lock", lock_and_map }, { "exec", execute },
    { "children", count_children }, { "fork", fork_and_sort },
    { "address", print_address }, { "await", await_input },
};

int main(int argc, char **argv)
{
    for (next_argument = argv + 1; *next_argument;) {
        const char *name = *next_argument++;
        size_t i = 0;

        while (strcmp(actions[i].name, name)) {
            i++;
            assert(i < sizeof(actions) / sizeof(actions[0]));
        }
        actions[i].run();
    }
    return 0;
}
