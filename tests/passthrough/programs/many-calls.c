/*
 * Memory stays flat over any number of calls and callbacks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe.h"
#include "scenario.h"

static long total;

static long add_one(long value)
{
    return probe_leaf_add(value, 1);
}

static void step(void)
{
    total = probe_call(add_one, total);
}

int main(int argc, char **argv)
{
    check_flat_memory(step, atol(argv[1]));
    SHOW(total);
    return 0;
}
