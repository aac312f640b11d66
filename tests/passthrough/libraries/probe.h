/*
 * A library with one small function for each way of crossing
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_H
#define PROBE_H

#include <stdarg.h>
#include <stdio.h>

/* Formats with more arguments than either ABI has registers for. */
#define PROBE_MANY_INTEGERS \
    "%d %s %g %ld %c %d %d %*d %g %d %d\n", \
    -1, "two", 3.5, 1L << 40, '5', 6, 7, 3, 8, 9.5, 10, -11
#define PROBE_MANY_OF_BOTH \
    "%g %d %g %d %g %d %g %d %g %d %g %g %g %g %d %g %d %g %d %g %d\n", \
    .5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6.5, 7.5, 8.5, 6, 9.5, 7, \
    10.5, 8, 11.5, 9

typedef long ProbeCallback(long arg);

/* The LID does not type these. */
typedef struct ProbeMethods {
    double (*mix)(int a, double b, long c, float d, int e, int f, int g,
                  int h, long i, int j);
} ProbeMethods;

long probe_add(long a, long b);
long probe_leaf_add(long a, long b);
long probe_call(ProbeCallback *callback, long arg);
long probe_call_untyped(void *callback, long arg);
ProbeCallback *probe_swap_callback(ProbeCallback *callback);
double probe_call_method(const ProbeMethods *methods);
const ProbeMethods *probe_own_methods(void);
long probe_use_stack(long kib);

/* These three differ only in their LID. */
const char *probe_format_via(const char *format, ...);
const char *probe_format_typed(const char *format, ...);
const char *probe_format_untyped(const char *format, ...);
const char *probe_vformat(const char *format, va_list arguments);
void probe_log(int (*vprint)(const char *, va_list),
               int (*print)(const char *, ...));

void probe_copy(int *to, const int *from);
void probe_leaf_copy(int *to, const int *from);

/* Sets *state to 1, and returns once it has changed again. */
void probe_spin(int *state);
long probe_read(int fd);
long probe_write(int fd);
void probe_raise(int number);

/* Returns the sum of callback(0..count - 1), each on a thread of its own. */
long probe_run_threads(int count, ProbeCallback *callback);
void probe_start_idle_thread(void);

/* Fork handlers count here. A constructor registers them. */
int probe_forks_seen(void);
/* Returns whether the library's own handler saw the signal that it raised. */
int probe_catch(int number);

void probe_print(FILE *stream, const char *text);
void probe_print_standard(const char *text);
void probe_write_unclosed(const char *path);
const char *probe_first_line(const char *path);
const char *probe_getenv(const char *name);
int probe_local_hour(long time);
char *probe_strdup(const char *text);
void *probe_realloc(void *block, size_t size);
void probe_free(void *block);
int probe_swap_errno(int value);
double probe_divide(double a, double b);
void probe_at_exit(void);
void probe_exit(int status);
void probe_abort(void);

extern int probe_step;
/* Adds probe_step to a private total, and doubles probe_step. */
int probe_advance(void);

/* The library calls the first from the second; a program may interpose it. */
int probe_hook(int value);
int probe_call_hook(int value);

#endif
