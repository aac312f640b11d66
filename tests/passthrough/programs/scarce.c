/*
 * Gives up descriptors or stack before its first library call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <zlib.h>
#include "sql.h"

static void use_libraries(void)
{
    sqlite3 *db = open_database(":memory:");

    sql(db, "SELECT printf('%.2f', 1 / 3.0)");
    sqlite3_close(db);
    SHOW(crc32(0, (const Bytef *)"abc", 3));
}

static void limit(int resource, rlim_t value)
{
    struct rlimit lowered;

    getrlimit(resource, &lowered);
    lowered.rlim_cur = value;
    CHECK(!setrlimit(resource, &lowered));
}

static void no_descriptors(void)
{
    int output = fcntl(STDOUT_FILENO, F_DUPFD, 900);

    close_range(0, output - 1, 0);
    close_range(output + 1, ~0U, 0);
    stdout = fdopen(output, "w");
    use_libraries();
    SHOW(dup(output));
}

static void few_descriptors(void)
{
    limit(RLIMIT_NOFILE, 3);
    use_libraries();
}

/* The guest's loader needs the one descriptor that is free. */
static void one_descriptor_for_dlopen(void)
{
    const char *(*version)(void);

    limit(RLIMIT_NOFILE, 4);
    version = dlsym(dlopen("libbz2.so.1.0", RTLD_NOW), "BZ2_bzlibVersion");
    SHOW_TEXT(version());
}

static void small_stack(void)
{
    limit(RLIMIT_STACK, 128 << 10);
    use_libraries();
}

static void *use_from_thread(void *unused)
{
    use_libraries();
    return NULL;
}

static void small_thread_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 32 << 10);
    CHECK(!pthread_create(&thread, &attributes, use_from_thread, NULL));
    finish_thread(thread);
}

/* Each child makes the first call of its process. */
int main(void)
{
    CHECK(!in_child(no_descriptors));
    CHECK(!in_child(few_descriptors));
    CHECK(!in_child(one_descriptor_for_dlopen));
    CHECK(!in_child(small_stack));
    CHECK(!in_child(small_thread_stack));
    return 0;
}
