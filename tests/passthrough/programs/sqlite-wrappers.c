/*
 * The guest wraps SQLite's own allocator, mutexes, VFS and system calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/stat.h>
#include "sql.h"

static sqlite3_mem_methods real_memory;
static sqlite3_mutex_methods real_mutexes;
static sqlite3_vfs *real_vfs;
static const sqlite3_io_methods *real_io;
static sqlite3_io_methods counting_io;
static int (*real_unlink)(const char *);
static int live_blocks, locks, writes;

static void *counting_malloc(int size)
{
    live_blocks++;
    return real_memory.xMalloc(size);
}

static void counting_free(void *block)
{
    live_blocks--;
    real_memory.xFree(block);
}

static void allocator(void)
{
    sqlite3_mem_methods methods;
    sqlite3 *db;

    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
    methods = real_memory;
    methods.xMalloc = counting_malloc;
    methods.xFree = counting_free;
    CHECK(sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) == SQLITE_OK);

    db = open_database(":memory:");
    sql(db, "SELECT upper('allocated')");
    CHECK(live_blocks > 0);
    sqlite3_close(db);
    sqlite3_shutdown();
    SHOW(live_blocks);

    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &methods);
    SHOW(methods.xMalloc == counting_malloc);
    SHOW(methods.xSize == real_memory.xSize);
    sqlite3_config(SQLITE_CONFIG_MALLOC, &real_memory);
}

static void counting_lock(sqlite3_mutex *mutex)
{
    locks++;
    real_mutexes.xMutexEnter(mutex);
}

static void mutexes(void)
{
    sqlite3_mutex_methods methods;

    sqlite3_initialize();
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_GETMUTEX, &real_mutexes);
    methods = real_mutexes;
    methods.xMutexEnter = counting_lock;
    CHECK(sqlite3_config(SQLITE_CONFIG_MUTEX, &methods) == SQLITE_OK);
    sqlite3_close(open_database(":memory:"));
    CHECK(locks > 0);
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_MUTEX, &real_mutexes);
}

static int counting_write(sqlite3_file *file, const void *data, int size,
                          sqlite3_int64 offset)
{
    writes++;
    return real_io->xWrite(file, data, size, offset);
}

static int counting_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *file,
                         int flags, int *out_flags)
{
    int status = real_vfs->xOpen(real_vfs, path, file, flags, out_flags);

    if (status == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB)) {
        real_io = file->pMethods;
        counting_io = *real_io;
        counting_io.xWrite = counting_write;
        file->pMethods = &counting_io;
    }
    return status;
}

static int fixed_time(sqlite3_vfs *vfs, double *julian_day)
{
    *julian_day = 2451545.25;
    return SQLITE_OK;
}

static void vfs(void)
{
    sqlite3_vfs wrapper;
    sqlite3 *db;

    real_vfs = sqlite3_vfs_find(NULL);
    wrapper = *real_vfs;
    wrapper.zName = "counting";
    wrapper.xOpen = counting_open;
    wrapper.xCurrentTime = fixed_time;
    wrapper.xCurrentTimeInt64 = NULL;
    sqlite3_vfs_register(&wrapper, true);
    CHECK(sqlite3_vfs_find("counting") == &wrapper);

    db = open_database("wrapped.db");
    sql(db, "CREATE TABLE t AS SELECT datetime('now'); SELECT * FROM t");
    sqlite3_close(db);
    SHOW(writes);
    sqlite3_vfs_unregister(&wrapper);
    unlink("wrapped.db");
}

static int noisy_unlink(const char *path)
{
    SHOW_TEXT(strrchr(path, '/'));
    return real_unlink(path);
}

static void system_calls(void)
{
    sqlite3_vfs *unix_vfs = sqlite3_vfs_find("unix");
    sqlite3 *db = open_database("calls.db");

    real_unlink = (void *)unix_vfs->xGetSystemCall(unix_vfs, "unlink");
    unix_vfs->xSetSystemCall(unix_vfs, "unlink", (void *)noisy_unlink);
    CHECK(unix_vfs->xGetSystemCall(unix_vfs, "unlink") == (void *)noisy_unlink);
    sql(db, "CREATE TABLE t(a)");
    sqlite3_close(db);
    unix_vfs->xSetSystemCall(unix_vfs, "unlink", NULL);
    CHECK(real_unlink("calls.db") == 0);
}

static void log_message(void *arg, int code, const char *message)
{
    printf("%s %d: %s\n", (const char *)arg, code, message);
}

static void error_log(void)
{
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_LOG, log_message, "log");
    sqlite3_log(7, "%s %.1f %lld %d %d %d %d %d %d", "mixed", 0.5, 1LL << 40,
                1, 2, 3, 4, 5, 6);
    sqlite3_config(SQLITE_CONFIG_LOG, NULL, NULL);
}

int main(int argc, char **argv)
{
    RUN(allocator);
    RUN(mutexes);
    RUN(vfs);
    RUN(system_calls);
    RUN(error_log);
    return 0;
}
