/*
 * A native library and the guest seem to share one C library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fenv.h>
#include <malloc.h>
#include "probe.h"
#include "scenario.h"

static void stdio_order(void)
{
    char *text;
    size_t size;
    FILE *memory = open_memstream(&text, &size);

    printf("before ");
    probe_print(stdout, "given");
    fputs("one ", stderr);
    probe_print_standard("two ");
    fputs("three\n", stderr);

    probe_print(memory, "in memory");
#ifndef CONSTANT_STDOUT
    FILE *real_stdout = stdout;

    stdout = memory;
    probe_print_standard("redirected\n");
    stdout = real_stdout;
#endif
    fclose(memory);
    SHOW_TEXT(text);
}

static void trade_blocks(void)
{
    probe_free(memset(malloc(2000), 1, 2000));
    free(memset(probe_realloc(NULL, 2000), 1, 2000));
}

static void heaps(void)
{
    char *text = realloc(probe_strdup("the library's"), 300000);

    SHOW_TEXT(text);
    free(text);
    text = probe_realloc(strdup("the guest's"), 300000);
    SHOW_TEXT(text);
    CHECK(malloc_usable_size(text) >= 300000);
    free(text);
    check_flat_memory(trade_blocks, 5000);
}

static long swap_errno(long value)
{
    SHOW(errno);
    errno = value;
    return 0;
}

static void errno_both_ways(void)
{
    errno = EDOM;
    CHECK(probe_swap_errno(EXDEV) == EDOM && errno == EXDEV);
    probe_add(1, 2);
    probe_leaf_add(1, 2);
    probe_call(swap_errno, EMLINK);
    SHOW(errno);
    probe_swap_errno(0);
    SHOW(errno);
}

static long show_rounding(long unused)
{
    return SHOW(fegetround());
}

static void rounding_modes(void)
{
    const int modes[] = { FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST };

    for (int i = 0; i < COUNT(modes); i++) {
        fesetround(modes[i]);
        printf("%a %a\n", probe_divide(1, 10), probe_divide(-1, 10));
        probe_call(show_rounding, 0);
    }
}

static void environment(void)
{
    SHOW_TEXT(probe_getenv("COLOUR"));
    setenv("COLOUR", "red", true);
    CHECK(probe_getenv("COLOUR") == getenv("COLOUR"));
    unsetenv("COLOUR");
    SHOW_TEXT(probe_getenv("COLOUR"));
    SHOW(probe_local_hour(0));
    setenv("TZ", "EAST-5", true);
    SHOW(probe_local_hour(0));
}

static void exported_variable(void)
{
    SHOW(probe_advance());
    SHOW(probe_step);
    probe_step = 50;
    SHOW(probe_advance());
    SHOW(probe_step);
}

int probe_hook(int value)
{
    return 100 * value;
}

static void interposed_symbol(void)
{
    CHECK(probe_call_hook(3) == 301);
}

static void first_handler(void)
{
    puts("registered first");
}

static void last_handler(void)
{
    puts("registered last");
}

static void exit_in_library(void)
{
    atexit(first_handler);
    probe_at_exit();
    atexit(last_handler);
    probe_write_unclosed("unclosed");
    printf("still buffered\n");
    probe_exit(9);
}

static void exit_handlers(void)
{
    SHOW(in_child(exit_in_library));
    SHOW_TEXT(probe_first_line("unclosed"));
    unlink("unclosed");
}

static void exit_with_signal(int number, siginfo_t *info, void *context)
{
    _exit(number);
}

static void abort_with_handler(void)
{
    handle(SIGABRT, exit_with_signal, 0);
    probe_abort();
}

static void aborts(void)
{
    SHOW(in_child(probe_abort));
    SHOW(in_child(abort_with_handler));
}

int main(int argc, char **argv)
{
    RUN(stdio_order);
    RUN(heaps);
    RUN(errno_both_ways);
    RUN(rounding_modes);
    RUN(environment);
    RUN(exported_variable);
    RUN(interposed_symbol);
    RUN(exit_handlers);
    RUN(aborts);
    return 0;
}
