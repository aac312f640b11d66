/*
 * A library that tells which of its copies is running
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "which.h"

#ifndef VERSION
#define VERSION 20
#endif

const char *which_side(void)
{
    return SIDE;
}

const char *which_leaf_side(void)
{
    return SIDE;
}

int which_version(void)
{
    return VERSION;
}

int which_count(void)
{
    static int count;

    return ++count;
}

#ifdef EXTRA
int which_extra(void)
{
    return which_count();
}
#endif

#ifdef SLOW_TO_LOAD
#include <time.h>

static __attribute__((constructor)) void take_20_ms(void)
{
    clock_t start = clock();

    while (clock() - start < CLOCKS_PER_SEC / 50) {
        continue;
    }
}
#endif

#ifdef GNU_EXTENSIONS
static const char *chosen_side(void)
{
    return SIDE;
}

static typeof(chosen_side) *choose_side(void)
{
    return chosen_side;
}

const char *which_ifunc_side(void) __attribute__((ifunc("choose_side")));

__attribute__((symver("which_answer@WHICH_1"))) int old_answer(void)
{
    return 1;
}

__attribute__((symver("which_answer@@WHICH_2"))) int new_answer(void)
{
    return 2;
}
#endif
