library "libsqlite3.so.0" [stateful, version(sqlite3_libversion_number)];

callback si32 row_fn(void *arg, si32 n, void *values, void *names);
si32 sqlite3_open([path] const si8 *name, void **db);
si32 sqlite3_exec(void *db, [string] const si8 *sql, row_fn fn, void *arg, void **error);
[leaf] si32 sqlite3_column_count(void *stmt);
[via(sqlite3_vmprintf)] si8 *sqlite3_mprintf([string] const si8 *format, ...);
[guest] const si8 *sqlite3_sourceid();
