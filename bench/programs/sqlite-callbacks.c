/*
 * Queries in which SQLite calls the program for every row.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sqlite3.h>
#include <stdlib.h>
#include "kernel.h"

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    sqlite3_int64 row;
} Cursor;

static sqlite3 *db;
static long rows;

static void scramble(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    sqlite3_result_int64(context, sqlite3_value_int64(argv[0]) * 31 % 1009);
}

static int series_connect(sqlite3 *connection, void *aux, int argc,
                          const char *const *argv, sqlite3_vtab **table,
                          char **error)
{
    *table = calloc(1, sizeof(**table));
    return sqlite3_declare_vtab(connection, "CREATE TABLE x(n)");
}

static int series_disconnect(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static int series_best_index(sqlite3_vtab *table, sqlite3_index_info *info)
{
    return SQLITE_OK;
}

static int series_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    *cursor = calloc(1, sizeof(Cursor));
    return SQLITE_OK;
}

static int series_close(sqlite3_vtab_cursor *cursor)
{
    free(cursor);
    return SQLITE_OK;
}

static int series_filter(sqlite3_vtab_cursor *cursor, int index,
                         const char *name, int argc, sqlite3_value **argv)
{
    ((Cursor *)cursor)->row = 0;
    return SQLITE_OK;
}

static int series_next(sqlite3_vtab_cursor *cursor)
{
    ((Cursor *)cursor)->row++;
    return SQLITE_OK;
}

static int series_eof(sqlite3_vtab_cursor *cursor)
{
    return ((Cursor *)cursor)->row >= rows;
}

static int series_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context,
                         int column)
{
    sqlite3_result_int64(context, ((Cursor *)cursor)->row);
    return SQLITE_OK;
}

static int series_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = ((Cursor *)cursor)->row;
    return SQLITE_OK;
}

static const sqlite3_module series = {
    .xConnect = series_connect,
    .xDisconnect = series_disconnect,
    .xBestIndex = series_best_index,
    .xOpen = series_open,
    .xClose = series_close,
    .xFilter = series_filter,
    .xNext = series_next,
    .xEof = series_eof,
    .xColumn = series_column,
    .xRowid = series_rowid,
};

static double query(const char *sql)
{
    sqlite3_stmt *statement;
    double answer;

    require(!sqlite3_prepare_v2(db, sql, -1, &statement, NULL));
    require(sqlite3_step(statement) == SQLITE_ROW);
    answer = sqlite3_column_double(statement, 0);
    sqlite3_finalize(statement);
    return answer;
}

static double sql_function(void)
{
    return query("SELECT sum(scramble(n)) FROM stored");
}

static double virtual_table(void)
{
    return query("SELECT sum(n) FROM series");
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "sql-function", sql_function },
        { "virtual-table", virtual_table },
        { }
    };

    rows = atol(argv[1]);
    require(!sqlite3_open(":memory:", &db));
    require(!sqlite3_create_module(db, "series", &series, NULL));
    require(!sqlite3_create_function(db, "scramble", 1, SQLITE_UTF8, NULL,
                                     scramble, NULL, NULL));
    require(!sqlite3_exec(db, "CREATE TABLE stored AS SELECT n FROM series",
                          NULL, NULL, NULL));
    return run_kernels(kernels, rows, argv);
}
