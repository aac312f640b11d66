/*
 * Reaches a library by every route, and prints which copy answers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include "scenario.h"
#include "which.h"

typedef const char *Side(void);

Side *table[] = { which_side, which_leaf_side, which_ifunc_side };

static __attribute__((noinline)) const char *tail_call(void)
{
    return which_leaf_side();
}

typeof(which_answer) first_answer;
asm(".symver first_answer, which_answer@WHICH_1");

static int look_up_answer(const char *version)
{
    int (*answer)(void) = dlvsym(RTLD_DEFAULT, "which_answer", version);

    return answer();
}

int main(void)
{
    Side *found = dlsym(RTLD_DEFAULT, "which_side");
    Dl_info info;

    /* Lazy binding makes the first round differ from the second. */
    for (int round = 0; round < 2; round++) {
        SHOW_TEXT(which_side());
        SHOW_TEXT(which_leaf_side());
        SHOW_TEXT(which_ifunc_side());
        SHOW_TEXT(tail_call());
        SHOW_TEXT(found());
        for (int i = 0; i < COUNT(table); i++) {
            SHOW_TEXT(table[i]());
        }
        CHECK(first_answer() == 1 && which_answer() == 2);
        CHECK(look_up_answer("WHICH_1") == 1 && look_up_answer("WHICH_2") == 2);
    }
    CHECK(found == which_side && table[0] == which_side);
    CHECK(dladdr(found, &info) && !strcmp(info.dli_sname, "which_side"));
    return 0;
}
