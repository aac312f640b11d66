/*
 * The 16 tests of SQLite's speed comparison: sqlite-tests ROWS bulk|each.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sqlite3.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "kernel.h"

#define TESTS 16
#define COLUMNS "(a INTEGER, b INTEGER, c VARCHAR(100));"

static int rows;
static FILE *script;
static char separator; /* a NUL splits the script into one call a statement */

static void __attribute__((format(printf, 1, 2))) sql(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(script, format, arguments);
    va_end(arguments);
    fputc(separator, script);
}

static int random_number(void)
{
    static uint32_t state = 1;

    state = state * 1664525 + 1013904223;
    return (state >> 8) % (rows * 20);
}

static const char *in_words(int number)
{
    static const char *const digits[] = {
        "zero ", "one ", "two ", "three ", "four ",
        "five ", "six ", "seven ", "eight ", "nine "
    };
    static char words[100];
    char *end = words;

    do {
        end = stpcpy(end, digits[number % 10]);
        number /= 10;
    } while (number);
    return words;
}

static void insert(const char *table, int count)
{
    for (int i = 0; i < count; i++) {
        int b = random_number();

        sql("INSERT INTO %s VALUES(%d, %d, '%s');", table, i, b, in_words(b));
    }
}

static void select_ranges(int count, int width)
{
    for (int i = 0; i < count; i++) {
        sql("SELECT count(*), avg(b) FROM t2 WHERE b >= %d AND b < %d;",
            i * 100, i * 100 + width);
    }
}

static void write_test(int test)
{
    switch (test) {
    case 1:
        sql("CREATE TABLE t1" COLUMNS);
        insert("t1", rows / 25);
        break;
    case 2:
        sql("CREATE TABLE t2" COLUMNS);
        insert("t2", rows);
        break;
    case 3:
        sql("CREATE TABLE t3" COLUMNS);
        sql("CREATE INDEX i3 ON t3(c);");
        insert("t3", rows);
        break;
    case 4:
        select_ranges(100, 1000);
        break;
    case 5:
        for (int i = 1; i <= 100; i++) {
            sql("SELECT count(*), avg(b) FROM t2 WHERE c LIKE '%%%s%%';",
                in_words(i));
        }
        break;
    case 6:
        sql("CREATE INDEX i2a ON t2(a);");
        sql("CREATE INDEX i2b ON t2(b);");
        break;
    case 7:
        select_ranges(rows / 5, 100);
        break;
    case 8:
        for (int i = 0; i < rows / 25; i++) {
            sql("UPDATE t1 SET b = b * 2 WHERE a >= %d AND a < %d;",
                i * 10, i * 10 + 10);
        }
        break;
    case 9:
        for (int i = 0; i < rows; i++) {
            sql("UPDATE t2 SET b = %d WHERE a = %d;", random_number(), i);
        }
        break;
    case 10:
        for (int i = 0; i < rows; i++) {
            sql("UPDATE t2 SET c = '%s' WHERE a = %d;",
                in_words(random_number()), i);
        }
        break;
    case 11:
        sql("INSERT INTO t1 SELECT b, a, c FROM t2;");
        sql("INSERT INTO t2 SELECT b, a, c FROM t1;");
        break;
    case 12:
        sql("DELETE FROM t2 WHERE c LIKE '%%five five%%';");
        break;
    case 13:
        sql("DELETE FROM t2 WHERE a > 10 AND a < %d;", rows * 4 / 5);
        break;
    case 14:
        sql("INSERT INTO t2 SELECT * FROM t1;");
        break;
    case 15:
        sql("DELETE FROM t1;");
        insert("t1", rows * 12 / 25);
        break;
    case 16:
        sql("DROP TABLE t1;");
        sql("DROP TABLE t2;");
        sql("DROP TABLE t3;");
        break;
    }
}

static int hash_row(void *opaque, int count, char **values, char **names)
{
    uint32_t *hash = opaque;

    /* Only the count: avg()'s last digit follows the host's long double. */
    *hash = hash_bytes(*hash, values[0], strlen(values[0]));
    return 0;
}

static void run_test(sqlite3 *db, int test, const char *style)
{
    bool transaction = test != 1;
    char *text, **calls, name[32];
    size_t size, count = 0;
    uint32_t hash = 0;
    double start;

    script = open_memstream(&text, &size);
    sql("%s", transaction ? "BEGIN;" : ";");
    write_test(test);
    sql("%s", transaction ? "COMMIT;" : ";");
    fclose(script);
    calls = calloc(rows + 200, sizeof(*calls));
    for (char *call = text; call < text + size; call += strlen(call) + 1) {
        calls[count++] = call;
    }

    start = now();
    for (size_t i = 0; i < count; i++) {
        require(!sqlite3_exec(db, calls[i], hash_row, &hash, NULL));
    }
    snprintf(name, sizeof(name), "%s-%d", style, test);
    print_cost(name, now() - start);

    printf("%s %u %d\n", name, hash, sqlite3_total_changes(db));
    free(calls);
    free(text);
}

int main(int argc, char **argv)
{
    sqlite3 *db;

    rows = atoi(argv[1]);
    separator = strcmp(argv[2], "bulk") ? '\0' : '\n';
    require(!sqlite3_open("test.db", &db));
    /* Waiting for the disk would measure only the disk. */
    require(!sqlite3_exec(db, "PRAGMA synchronous = OFF", NULL, NULL, NULL));
    for (int test = 1; test <= TESTS; test++) {
        run_test(db, test, argv[2]);
    }
    sqlite3_close(db);
    return unlink("test.db");
}
