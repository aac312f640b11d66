/*
 * Runs SQL and prints what comes of it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef SQL_H
#define SQL_H

#include <sqlite3.h>
#include "scenario.h"

static inline int print_row(void *unused, int count, char **values,
                            char **names)
{
    for (int i = 0; i < count; i++) {
        printf("%s%c", values[i] ? values[i] : "NULL",
               i + 1 < count ? '|' : '\n');
    }
    return 0;
}

static inline void sql(sqlite3 *db, const char *text)
{
    if (sqlite3_exec(db, text, print_row, NULL, NULL)) {
        SHOW_TEXT(sqlite3_errmsg(db));
        CHECK(false);
    }
}

static inline sqlite3 *open_database(const char *path)
{
    sqlite3 *db;

    CHECK(sqlite3_open(path, &db) == SQLITE_OK);
    return db;
}

#endif
