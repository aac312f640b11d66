/*
 * Variadic calls and va_lists cross in both directions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe.h"
#include "scenario.h"

static void variadic_calls(void)
{
    SHOW_TEXT(probe_format_via(PROBE_MANY_INTEGERS));
    SHOW_TEXT(probe_format_via(PROBE_MANY_OF_BOTH));
    SHOW_TEXT(probe_format_typed(PROBE_MANY_INTEGERS));
    SHOW_TEXT(probe_format_typed(PROBE_MANY_OF_BOTH));
    /* Without types, at most eight floats can be placed. */
    SHOW_TEXT(probe_format_untyped(PROBE_MANY_INTEGERS));
}

/* With fewer registers than the caller's, a list is copied and merged. */
static void long_lists(void)
{
#define TEN_INTEGERS "%d %d %d %d %d %d %d %d %d %d "
    SHOW_TEXT(probe_format_via("%g %g %g %g %g %g %g %g %g %g " TEN_INTEGERS,
                               .0, .1, .2, .3, .4, .5, .6, .7, .8, .9,
                               0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    SHOW_TEXT(probe_format_via(TEN_INTEGERS TEN_INTEGERS TEN_INTEGERS
                               TEN_INTEGERS TEN_INTEGERS,
                               10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
                               20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
                               30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
                               40, 41, 42, 43, 44, 45, 46, 47, 48, 49,
                               50, 51, 52, 53, 54, 55, 56, 57, 58, 59));
}

static void format_twice(const char *format, ...)
{
    va_list arguments, copy;

    va_start(arguments, format);
    va_copy(copy, arguments);
    SHOW_TEXT(probe_vformat(format, copy));
    va_end(copy);

    SHOW(va_arg(arguments, double));
    SHOW(va_arg(arguments, int));
    SHOW_TEXT(probe_vformat(format + strlen("%g %d "), arguments));
    va_end(arguments);
}

static void partly_used_list(void)
{
    format_twice(PROBE_MANY_OF_BOTH);
}

static void variadic_callbacks(void)
{
    probe_log(vprintf, printf);
}

/* The list goes from the library to the guest and back. */
static int print_through_library(const char *format, va_list arguments)
{
    return fputs(probe_vformat(format, arguments), stdout);
}

static void list_passed_back(void)
{
    probe_log(print_through_library, printf);
}

int main(int argc, char **argv)
{
    RUN(variadic_calls);
    RUN(long_lists);
    RUN(partly_used_list);
    RUN(variadic_callbacks);
    RUN(list_passed_back);
    return 0;
}
