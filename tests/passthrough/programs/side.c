/*
 * Prints which copy of a library runs, and exits with a given status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "scenario.h"
#include "which.h"

int main(int argc, char **argv)
{
    puts(which_side());
    return argc > 1 ? atoi(argv[1]) : 0;
}
