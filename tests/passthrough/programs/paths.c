/*
 * Has libraries open files that differ inside and outside a sysroot
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/bio.h>
#include <zlib.h>
#include "sql.h"

int main(int argc, char **argv)
{
    const char *text_path = argv[1], *database_path = argv[2];
    char line[80];
    sqlite3 *db;

    SHOW_TEXT(fgets(line, sizeof(line), fopen(text_path, "r")));
    SHOW_TEXT(gzgets(gzopen(text_path, "r"), line, sizeof(line)));
    BIO_gets(BIO_new_file(text_path, "r"), line, sizeof(line));
    SHOW_TEXT(line);

    db = open_database(":memory:");
    sql(db, sqlite3_mprintf("ATTACH %Q AS other", database_path));
    sql(db, "SELECT * FROM place");
    return 0;
}
