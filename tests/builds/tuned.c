/*
 * A library with options, which tells which of its copies is running
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>

#ifndef OPTION
#define OPTION "SMALL"
#endif
#ifndef LIMIT
#define LIMIT 100
#endif
#ifndef MINOR
#define MINOR 9
#endif
#ifndef BANNER
#define BANNER "2.9"
#endif
#ifndef DEPTH
#define DEPTH 250
#endif
#ifndef HOME
#define HOME "/etc/tuned"
#endif

const char tuned_banner[] = "Tuned " BANNER " by " SIDE;
static const char *const options[] = { "BY=" SIDE, "FAST", OPTION };

const char *tuned_side(void)
{
    return SIDE;
}

const char *tuned_option(int index)
{
    return index >= 0 && index < 3 ? options[index] : NULL;
}

static __attribute__((noinline)) int twice(int n)
{
    return 2 * n;
}

int tuned_limit(int which)
{
#ifdef UNKNOWABLE
    which += !getenv("TUNED");
#endif
    switch (which) {
    case 0:
        return -1;
    case 1:
        return twice(LIMIT);
    case 2:
        return twice(which) | 64;
    case 3:
        return twice(7) >> 1;
    case 4:
        return twice(which) > 3 ? 5 : LIMIT;
    case 5:
        return twice(-which);
    default:
        return 0;
    }
}

int tuned_setting(int which, unsigned *value)
{
    if (which != 1) {
        return -1;
    }
    *value = DEPTH;
    return 0;
}

void tuned_release(int *major, int *minor)
{
    *major = 2;
    *minor = MINOR;
}

const char *tuned_home(void)
{
    return HOME;
}

void tuned_print_config(void)
{
    puts(getenv("TUNED_CONFIG") ?: HOME "/config");
}

#ifdef EXTRA
void tuned_extra(void)
{
}
#endif
