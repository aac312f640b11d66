/*
 * SQLite calls the guest through virtual tables, FTS5 and extensions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "sql.h"

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    sqlite3_int64 row;
} Cursor;

static int squares_connect(sqlite3 *db, void *aux, int argc,
                           const char *const *argv, sqlite3_vtab **table,
                           char **error)
{
    if (argc > 3) {
        *error = sqlite3_mprintf("%s takes no %s", argv[0], argv[3]);
        return SQLITE_ERROR;
    }
    *table = calloc(1, sizeof(**table));
    return sqlite3_declare_vtab(db, "CREATE TABLE x(square)");
}

static int squares_disconnect(sqlite3_vtab *table)
{
    puts("disconnected");
    free(table);
    return SQLITE_OK;
}

static int squares_plan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    plan->idxStr = sqlite3_mprintf("%d constraints", plan->nConstraint);
    plan->needToFreeIdxStr = true;
    return SQLITE_OK;
}

static int squares_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    *cursor = sqlite3_malloc(sizeof(Cursor));
    return SQLITE_OK;
}

static int squares_close(sqlite3_vtab_cursor *cursor)
{
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static int squares_filter(sqlite3_vtab_cursor *cursor, int number,
                          const char *plan, int argc, sqlite3_value **argv)
{
    SHOW_TEXT(plan);
    ((Cursor *)cursor)->row = 1;
    return SQLITE_OK;
}

static int squares_next(sqlite3_vtab_cursor *cursor)
{
    ((Cursor *)cursor)->row++;
    return SQLITE_OK;
}

static int squares_eof(sqlite3_vtab_cursor *cursor)
{
    return ((Cursor *)cursor)->row > 100;
}

static int squares_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result,
                          int column)
{
    sqlite3_int64 row = ((Cursor *)cursor)->row;

    sqlite3_result_int64(result, row * row);
    return SQLITE_OK;
}

static int squares_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = ((Cursor *)cursor)->row;
    return SQLITE_OK;
}

static void halve(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    sqlite3_result_double(result, sqlite3_value_double(argv[0]) / 2);
}

typedef void SqlFunction(sqlite3_context *, int, sqlite3_value **);

static int squares_overload(sqlite3_vtab *table, int argc, const char *name,
                            SqlFunction **function, void **arg)
{
    *function = halve;
    return !strcmp(name, "abs");
}

static const sqlite3_module squares = {
    .xCreate = squares_connect,
    .xConnect = squares_connect,
    .xBestIndex = squares_plan,
    .xDisconnect = squares_disconnect,
    .xDestroy = squares_disconnect,
    .xOpen = squares_open,
    .xClose = squares_close,
    .xFilter = squares_filter,
    .xNext = squares_next,
    .xEof = squares_eof,
    .xColumn = squares_column,
    .xRowid = squares_rowid,
    .xFindFunction = squares_overload,
};

static void virtual_table(void)
{
    sqlite3 *db = open_database(":memory:");

    sqlite3_create_module_v2(db, "squares", &squares, malloc(1), free);
    /* This works only if xCreate and xConnect still compare equal. */
    sql(db, "SELECT sum(square), max(rowid) FROM squares");
    sql(db, "SELECT abs(square) FROM squares WHERE square < 10");
    sqlite3_exec(db, "CREATE VIRTUAL TABLE t USING squares(argument)",
                 NULL, NULL, NULL);
    SHOW_TEXT(sqlite3_errmsg(db));
    sqlite3_close(db);
}

static int doubled_next(sqlite3_vtab_cursor *cursor)
{
    ((Cursor *)cursor)->row *= 2;
    return SQLITE_OK;
}

static void module_memory_reused(void)
{
    sqlite3_module module = squares;

    for (int round = 0; round < 2; round++) {
        sqlite3 *db = open_database(":memory:");

        sqlite3_create_module(db, "squares", &module, NULL);
        sql(db, "SELECT count(*) FROM squares");
        sqlite3_close(db);
        module.xNext = doubled_next;
    }
}

static int print_token(void *arg, int flags, const char *token, int size,
                       int start, int end)
{
    printf("token %.*s at %d..%d\n", size, token, start, end);
    return SQLITE_OK;
}

static void tokens(const Fts5ExtensionApi *api, Fts5Context *match,
                   sqlite3_context *result, int argc, sqlite3_value **argv)
{
    const char *text;
    int size;

    api->xColumnText(match, 0, &text, &size);
    api->xTokenize(match, text, size, NULL, print_token);
    sqlite3_result_int64(result, api->xRowid(match));
}

/* FTS5 has no exports: it is reached through tables of host functions. */
static void full_text_search(void)
{
    sqlite3 *db = open_database(":memory:");
    sqlite3_stmt *query;
    fts5_api *api = NULL;

    sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &query, NULL);
    sqlite3_bind_pointer(query, 1, &api, "fts5_api_ptr", NULL);
    sqlite3_step(query);
    sqlite3_finalize(query);
    CHECK(api->xCreateFunction(api, "tokens", NULL, tokens, NULL) == SQLITE_OK);
    sql(db, "CREATE VIRTUAL TABLE t USING fts5(body);"
        "INSERT INTO t VALUES ('Not this'), ('Jumps over, twice');"
        "SELECT tokens(t) FROM t('twice')");
    sqlite3_close(db);
}

static void loaded_extension(void)
{
    for (int round = 0; round < 2; round++) {
        sqlite3 *db = open_database(":memory:");
        char *error = NULL;

        sqlite3_enable_load_extension(db, true);
        sqlite3_load_extension(db, getenv("EXTENSION"), NULL, &error);
        SHOW_TEXT(error);
        sql(db, "SELECT describe(2.5, 'it''s'), describe(-1e300, NULL)");
        sqlite3_load_extension(db, "./missing.so", NULL, &error);
        SHOW_TEXT(error);
        sqlite3_free(error);
        sqlite3_close(db);
    }
}

static int add_halve(sqlite3 *db, char **error, const void *api)
{
    return sqlite3_create_function(db, "halve", 1, SQLITE_UTF8, NULL, halve,
                                   NULL, NULL);
}

static void automatic_extension(void)
{
    sqlite3 *db;

    sqlite3_auto_extension((void (*)(void))add_halve);
    db = open_database(":memory:");
    sql(db, "SELECT halve(7)");
    sqlite3_close(db);
    CHECK(sqlite3_cancel_auto_extension((void (*)(void))add_halve));
}

int main(int argc, char **argv)
{
    RUN(virtual_table);
    RUN(module_memory_reused);
    RUN(full_text_search);
    RUN(loaded_extension);
    RUN(automatic_extension);
    return 0;
}
