/*
 * Calls the functions that libraries/impostor.c replaces
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include "sql.h"

int main(void)
{
    for (int i = 1; i < 4; i++) {
        printf("%a %a\n", sin(i / 3.0), cos(i / 3.0));
    }
    sql(open_database(":memory:"), "SELECT 1 + 1");
    return 0;
}
