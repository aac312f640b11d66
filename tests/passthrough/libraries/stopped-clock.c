/*
 * Replaces the clock, as faketime does
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/time.h>

int gettimeofday(struct timeval *now, void *zone)
{
    *now = (struct timeval) { .tv_sec = 86400 };
    return 0;
}
