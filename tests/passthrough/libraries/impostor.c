/*
 * Stands in for functions of other libraries
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <math.h>
#include <sqlite3.h>
#include <stdio.h>

double sin(double x)
{
    return 42;
}

int sqlite3_open(const char *path, sqlite3 **db)
{
    typeof(sqlite3_open) *next = dlsym(RTLD_NEXT, "sqlite3_open");

    printf("the impostor opens %s\n", path);
    return next(path, db);
}
