/*
 * Commits batches of rows, and prints the number of each once it is committed
 *
 * Usage: writer DATABASE NAME BATCHES PAUSE-MICROSECONDS
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "../programs/sql.h"

static int wait_for_lock(void *unused, int attempts)
{
    usleep(500);
    return true;
}

static void payload(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    sqlite3_result_text(result,
                        sqlite3_mprintf("%0900d", sqlite3_value_int(argv[0])),
                        -1, sqlite3_free);
}

int main(int argc, char **argv)
{
    sqlite3 *db = open_database(argv[1]);

    sqlite3_busy_handler(db, wait_for_lock, NULL);
    sqlite3_create_function(db, "payload", 1, SQLITE_UTF8, NULL, payload,
                            NULL, NULL);
    /* A tiny cache puts uncommitted pages in the file. */
    sql(db, "PRAGMA synchronous = OFF; PRAGMA cache_size = 2");
    for (int batch = 0; batch < atoi(argv[3]); batch++) {
        char *text = sqlite3_mprintf(
            "BEGIN IMMEDIATE;"
            "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10) "
            "INSERT INTO rows SELECT %Q, %d, i, payload(i) FROM n;"
            "COMMIT", argv[2], batch);

        sql(db, text);
        sqlite3_free(text);
        printf("%d\n", batch);
        fflush(stdout);
        usleep(atoi(argv[4]));
    }
    return sqlite3_close(db);
}
