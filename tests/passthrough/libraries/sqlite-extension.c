/*
 * A SQLite extension, which reaches SQLite only through sqlite3_api_routines
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sqlite3ext.h>
#include <stdarg.h>
#include <string.h>

SQLITE_EXTENSION_INIT1

static char *format(const char *pattern, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, pattern);
    text = sqlite3_vmprintf(pattern, arguments);
    va_end(arguments);
    return text;
}

static void describe(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    double number = sqlite3_value_double(argv[0]);
    char *inner = format("%g %Q", number, sqlite3_value_text(argv[1]));
    char *text = sqlite3_mprintf("%z %d %d %d %d %d %d %d %d %g", inner,
                                 1, 2, 3, 4, 5, 6, 7, 8, -number);

    sqlite3_result_text64(result, text, strlen(text), sqlite3_free,
                          SQLITE_UTF8);
}

int sqlite3_extension_init(sqlite3 *db, char **error,
                           const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api);
    return sqlite3_create_function_v2(db, "describe", 2, SQLITE_UTF8, NULL,
                                      describe, NULL, NULL, NULL);
}
