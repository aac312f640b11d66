/*
 * A filter, or a ruleset, also binds the libraries that already run natively
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <linux/landlock.h>
#include <sqlite3.h>
#include <zlib.h>
#include "filters.h"

static int show_row(void *unused, int count, char **values, char **names)
{
    return puts(values[0]) < 0;
}

static void use_libraries(const char *name)
{
    gzFile file = gzopen(name, "w");
    sqlite3 *database;

    SHOW(file ? gzclose(file) : -1);
    unlink(name);
    SHOW(sqlite3_open(name, &database));
    SHOW(sqlite3_exec(database, "create table t(a); insert into t values (7);"
                      "select a from t", show_row, NULL, NULL));
    SHOW(sqlite3_close(database));
    unlink(name);
}

CASE(under_a_filter)
{
    use_libraries("before");
    SHOW(rule(0, SYS_getsid, SECCOMP_RET_KILL_PROCESS));
    use_libraries("allowed");
    IN_CHILD(rule(0, SYS_pwrite64, SECCOMP_RET_KILL_PROCESS),
             use_libraries("killed"));
    unlink("killed");
    unlink("killed-journal");
    SHOW(rule(0, SYS_openat, SECCOMP_RET_ERRNO | EACCES));
    use_libraries("denied");
}

CASE(rest_of_a_group)
{
    void *crypto = dlopen("libcrypto.so.3", RTLD_NOW), *ssl;
    int (*random_bytes)(void *, int) = dlsym(crypto, "RAND_bytes");
    void *(*open_file)(const char *, const char *) = dlsym(crypto,
                                                           "BIO_new_file");
    int (*start)(uint64_t, void *);
    char bytes[16];

    SHOW(rule(0, SYS_getsid, SECCOMP_RET_KILL_PROCESS));
    ssl = dlopen("libssl.so.3", RTLD_NOW);
    start = dlsym(ssl, "OPENSSL_init_ssl");
    SHOW(start(0, NULL));
    SHOW(random_bytes(bytes, sizeof(bytes)));
    SHOW(rule(0, SYS_openat, SECCOMP_RET_ERRNO | EACCES));
    SHOW(!open_file(program, "r"));
    SHOW(crc32(0, (void *)"a", 1) + sqlite3_complete(";"));
}

CASE(under_a_ruleset)
{
    struct landlock_ruleset_attr handled = { LANDLOCK_ACCESS_FS_MAKE_REG };

    use_libraries("before");
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    SHOW(syscall(SYS_landlock_restrict_self,
                 syscall(SYS_landlock_create_ruleset, &handled,
                         sizeof(handled), 0), 0));
    use_libraries("denied");
}
