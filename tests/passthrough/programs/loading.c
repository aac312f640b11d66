/*
 * Loads, unloads and replaces copies of a library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <time.h>
#include "sql.h"

static void *load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);

    CHECK(library);
    return library;
}

static int call(void *library, const char *name)
{
    int (*function)(void) = dlsym(library, name);

    return function();
}

static void reopen(void)
{
    for (int round = 0; round < 3; round++) {
        void *library = load("./first.so");

        SHOW(call(library, "which_count"));
        dlclose(load("./first.so"));
        SHOW(call(library, "which_count"));
        dlclose(library);
    }
}

/* One long stay brings native calls back. */
static void churn(void)
{
    int sum = 0;

    for (int round = 0; round < 300; round++) {
        void *library = load("./first.so");
        clock_t start = clock();

        sum += call(library, "which_count");
        while (round == 298 && clock() - start < CLOCKS_PER_SEC) {
            continue;
        }
        if (round == 299) {
            dprintf(creat("side", 0600), "%s",
                    ((char *(*)(void))dlsym(library, "which_side"))());
        }
        dlclose(library);
    }
    SHOW(sum);
}

static void reopen_sqlite(void)
{
    for (int round = 0; round < 2; round++) {
        void *library = load("libsqlite3.so.0");
        typeof(sqlite3_soft_heap_limit64) *swap_limit =
            dlsym(library, "sqlite3_soft_heap_limit64");

        SHOW(swap_limit(123456));
        SHOW(swap_limit(654321));
        dlclose(library);
    }
}

static void two_copies(void)
{
    void *copies[] = {
        load("./first.so"),
        load("./second.so"),
        dlmopen(LM_ID_NEWLM, "./first.so", RTLD_NOW),
    };

    for (int i = 0; i < 2 * COUNT(copies); i++) {
        SHOW(call(copies[i % COUNT(copies)], "which_count"));
    }
    dlclose(copies[0]);
    SHOW(call(copies[1], "which_count"));
    dlclose(copies[1]);
    SHOW(call(copies[2], "which_count"));
    dlclose(copies[2]);
}

static void replaced_on_disk(void)
{
    void *library;

    CHECK(!link("first.so", "used.so") && !link("newer.so", "upgrade.so"));
    library = load("./used.so");
    CHECK(!rename("upgrade.so", "used.so"));
    SHOW(call(library, "which_version"));
    SHOW(call(library, "which_count"));
    dlclose(library);

    /* This is likely to be mapped where the native one was. */
    library = load("./used.so");
    CHECK(!unlink("used.so"));
    SHOW(call(library, "which_version"));
    SHOW(call(library, "which_extra"));
    SHOW(call(library, "which_count"));
    dlclose(library);
}

int main(int argc, char **argv)
{
    RUN(reopen);
    RUN(churn);
    RUN(reopen_sqlite);
    RUN(two_copies);
    RUN(replaced_on_disk);
    return 0;
}
