/*
 * SQLite
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libsqlite3.so.0"
    [stateful, package("libsqlite3-0"), version(sqlite3_libversion_number)];

/* Debian's build also exports its internals, which are [unsupported]. */
include "generated/debian-12/sqlite.lid";
include "generated/debian-13/sqlite.lid";

/* Programs compare these with the header that they were built with. */
[guest] sqlite3_libversion, sqlite3_libversion_number, sqlite3_sourceid;

/* Each release changes query plans, messages, or how a number is printed. */
trait "version" [call(sqlite3_libversion)];
/* These include the limits and the defaults. */
trait "compile options" [each(sqlite3_compileoption_get),
                         ignore("COMPILER=*"), ignore("ATOMIC_INTRINSICS=*")];

/* These only read a field. sqlite3_column_* take a mutex, so are not here. */
[pure] sqlite3_bind_parameter_count, sqlite3_column_count,
       sqlite3_context_db_handle, sqlite3_data_count, sqlite3_db_handle,
       sqlite3_sql, sqlite3_stmt_busy, sqlite3_stmt_readonly,
       sqlite3_user_data, sqlite3_value_double, sqlite3_value_int,
       sqlite3_value_int64, sqlite3_value_subtype, sqlite3_value_type;

/* A virtual table is called several times for each row. */
callback void sql_function(void *context, si32 count, void **values);
struct sqlite3_module {
    si32 iVersion;
    si32 (*xCreate)(void *, void *, si32, const si8 **, void **, si8 **);
    si32 (*xConnect)(void *, void *, si32, const si8 **, void **, si8 **);
    si32 (*xBestIndex)(void *, void *);
    si32 (*xDisconnect)(void *);
    si32 (*xDestroy)(void *);
    si32 (*xOpen)(void *, void **);
    si32 (*xClose)(void *);
    si32 (*xFilter)(void *, si32, const si8 *, si32, void **);
    si32 (*xNext)(void *);
    si32 (*xEof)(void *);
    si32 (*xColumn)(void *, void *, si32);
    si32 (*xRowid)(void *, si64 *);
    si32 (*xUpdate)(void *, si32, void **, si64 *);
    si32 (*xBegin)(void *);
    si32 (*xSync)(void *);
    si32 (*xCommit)(void *);
    si32 (*xRollback)(void *);
    si32 (*xFindFunction)(void *, si32, const si8 *, [out] sql_function *, void **);
    si32 (*xRename)(void *, const si8 *);
    si32 (*xSavepoint)(void *, si32);
    si32 (*xRelease)(void *, si32);
    si32 (*xRollbackTo)(void *, si32);
    si32 (*xShadowName)(const si8 *);
    si32 (*xIntegrity)(void *, const si8 *, const si8 *, si32, si8 **);
};
[override] si32 sqlite3_create_module(void *db, const si8 *name,
    [shadow] const struct sqlite3_module *module, void *data);
[override] si32 sqlite3_create_module_v2(void *db, const si8 *name,
    [shadow] const struct sqlite3_module *module, void *data, void (*destroy)(void *));

struct sqlite3_mem_methods {
    void *(*xMalloc)(si32);
    void (*xFree)(void *);
    void *(*xRealloc)(void *, si32);
    si32 (*xSize)(void *);
    si32 (*xRoundup)(si32);
    si32 (*xInit)(void *);
    void (*xShutdown)(void *);
    void *pAppData;
};
struct sqlite3_mutex_methods {
    void *xMutexInit, *xMutexEnd;
    void *(*xMutexAlloc)(si32);
    void (*xMutexFree)(void *);
    void (*xMutexEnter)(void *);
    si32 (*xMutexTry)(void *);
    void (*xMutexLeave)(void *);
    si32 (*xMutexHeld)(void *);
    si32 (*xMutexNotheld)(void *);
};
struct sqlite3_pcache_methods2 {
    si32 iVersion;
    void *pArg;
    si32 (*xInit)(void *);
    void (*xShutdown)(void *);
    void *(*xCreate)(si32, si32, si32);
    void (*xCachesize)(void *, si32);
    si32 (*xPagecount)(void *);
    void *(*xFetch)(void *, ui32, si32);
    void (*xUnpin)(void *, void *, si32);
    void (*xRekey)(void *, void *, ui32, ui32);
    void (*xTruncate)(void *, ui32);
    void (*xDestroy)(void *);
    void (*xShrink)(void *);
};

/* Their other operations take only integers and pointers. */
[reviewed] sqlite3_db_config, sqlite3_test_control, sqlite3_vtab_config;
[override] si32 sqlite3_config(si32 op, ...);
/* SQLITE_CONFIG_MALLOC, _MUTEX, _LOG and _PCACHE2 */
[when(op == 4)] si32 sqlite3_config(si32 op, [shadow] const struct sqlite3_mem_methods *);
[when(op == 10)] si32 sqlite3_config(si32 op, [shadow] const struct sqlite3_mutex_methods *);
[when(op == 16)] si32 sqlite3_config(si32 op, void (*log)(void *, si32, const si8 *), void *);
[when(op == 18)] si32 sqlite3_config(si32 op, [shadow] const struct sqlite3_pcache_methods2 *);
/* SQLITE_CONFIG_GETMALLOC, _GETMUTEX and _GETPCACHE2 */
[when(op == 5)] si32 sqlite3_config(si32 op, [out, shadow] struct sqlite3_mem_methods *);
[when(op == 11)] si32 sqlite3_config(si32 op, [out, shadow] struct sqlite3_mutex_methods *);
[when(op == 19)] si32 sqlite3_config(si32 op, [out, shadow] struct sqlite3_pcache_methods2 *);

[override] void sqlite3_log(si32 code, [printf] const si8 *format, ...);
