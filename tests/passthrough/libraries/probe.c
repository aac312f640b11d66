/*
 * A library with one small function for each way of crossing
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include "probe.h"

int probe_step = 1;

long probe_add(long a, long b)
{
    return a + b;
}

long probe_leaf_add(long a, long b)
{
    return a + b;
}

long probe_call(ProbeCallback *callback, long arg)
{
    return callback(arg) + 1;
}

long probe_call_untyped(void *callback, long arg)
{
    return ((ProbeCallback *)callback)(arg) + 1;
}

ProbeCallback *probe_swap_callback(ProbeCallback *callback)
{
    static ProbeCallback *current;
    ProbeCallback *previous = current;

    current = callback;
    return previous;
}

double probe_call_method(const ProbeMethods *methods)
{
    return methods->mix(-1, 2.5, 1L << 40, 4.25f, 5, -6, 7, -8, 9, -10) + 1;
}

static double mix(int a, double b, long c, float d, int e, int f, int g,
                  int h, long i, int j)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i +
           10 * j;
}

const ProbeMethods *probe_own_methods(void)
{
    static const ProbeMethods methods = { mix };

    return &methods;
}

long probe_use_stack(long kib)
{
    volatile char frame[1024]; /* kept alive across the recursion */

    frame[0] = 1;
    return kib ? probe_use_stack(kib - 1) + frame[0] : 0;
}

const char *probe_vformat(const char *format, va_list arguments)
{
    static char text[1000];

    vsnprintf(text, sizeof(text), format, arguments);
    return text;
}

#define DEFINE_FORMAT(name)                         \
    const char *name(const char *format, ...)       \
    {                                               \
        va_list arguments;                          \
        const char *text;                           \
                                                    \
        va_start(arguments, format);                \
        text = probe_vformat(format, arguments);    \
        va_end(arguments);                          \
        return text;                                \
    }

DEFINE_FORMAT(probe_format_via)
DEFINE_FORMAT(probe_format_typed)
DEFINE_FORMAT(probe_format_untyped)

static void log_to(int (*vprint)(const char *, va_list), const char *format,
                   ...)
{
    va_list arguments;

    va_start(arguments, format);
    vprint(format, arguments);
    va_end(arguments);
}

void probe_log(int (*vprint)(const char *, va_list),
               int (*print)(const char *, ...))
{
    log_to(vprint, PROBE_MANY_INTEGERS);
    log_to(vprint, PROBE_MANY_OF_BOTH);
    print(PROBE_MANY_INTEGERS);
    print(PROBE_MANY_OF_BOTH);
}

void probe_copy(int *to, const int *from)
{
    *to = *from;
}

void probe_leaf_copy(int *to, const int *from)
{
    *to = *from;
}

void probe_spin(int *state)
{
    __atomic_store_n(state, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(state, __ATOMIC_SEQ_CST) == 1) {
        continue;
    }
}

long probe_read(int fd)
{
    char byte;

    return read(fd, &byte, 1) == 1 ? byte : -1;
}

long probe_write(int fd)
{
    return write(fd, "x", 1);
}

void probe_raise(int number)
{
    raise(number);
}

typedef struct Job {
    pthread_t thread;
    ProbeCallback *callback;
    long value;
} Job;

static void *run_job(void *arg)
{
    Job *job = arg;
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    job->value = job->callback(job->value);
    return NULL;
}

long probe_run_threads(int count, ProbeCallback *callback)
{
    Job jobs[count];
    long sum = 0;

    for (int i = 0; i < count; i++) {
        jobs[i] = (Job) { .callback = callback, .value = i };
        pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, NULL);
        sum += jobs[i].value;
    }
    return sum;
}

static void *idle(void *unused)
{
    for (;;) {
        pause();
    }
    return NULL;
}

void probe_start_idle_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, idle, NULL);
}

static int forks_seen;

static void count_fork(void)
{
    forks_seen++;
}

static __attribute__((constructor)) void watch_forks(void)
{
    pthread_atfork(count_fork, NULL, count_fork);
}

int probe_forks_seen(void)
{
    return forks_seen;
}

static volatile sig_atomic_t caught;

static void catch(int number)
{
    caught = true;
}

int probe_catch(int number)
{
    struct sigaction own = { .sa_handler = catch }, previous;

    caught = false;
    sigaction(number, &own, &previous);
    raise(number);
    sigaction(number, &previous, NULL);
    return caught;
}

void probe_print(FILE *stream, const char *text)
{
    fprintf(stream, "[%s %.1f]", text, 0.5);
    fputc('\n', stream);
}

void probe_print_standard(const char *text)
{
    printf("[%s]", text);
    puts("");
    fputs(text, stderr);
}

void probe_write_unclosed(const char *path)
{
    fputs("flushed at exit", fopen(path, "w"));
}

const char *probe_first_line(const char *path)
{
    static char line[80];
    FILE *file = fopen(path, "r");
    const char *result = file ? fgets(line, sizeof(line), file) : NULL;

    if (file) {
        fclose(file);
    }
    return result;
}

const char *probe_getenv(const char *name)
{
    return getenv(name);
}

int probe_local_hour(long time)
{
    return localtime(&time)->tm_hour;
}

char *probe_strdup(const char *text)
{
    return strdup(text);
}

void *probe_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

void probe_free(void *block)
{
    free(block);
}

int probe_swap_errno(int value)
{
    int previous = errno;

    errno = value;
    return previous;
}

double probe_divide(double a, double b)
{
    return a / b;
}

static void say_goodbye(void)
{
    puts("the library's exit handler");
}

void probe_at_exit(void)
{
    atexit(say_goodbye);
}

void probe_exit(int status)
{
    exit(status);
}

void probe_abort(void)
{
    abort();
}

int probe_advance(void)
{
    static int total;

    total += probe_step;
    probe_step *= 2;
    return total;
}

int probe_hook(int value)
{
    return value;
}

int probe_call_hook(int value)
{
    return probe_hook(value) + 1;
}
