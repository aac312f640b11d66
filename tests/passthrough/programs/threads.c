/*
 * Threads of the guest and of a library call, call back, fork and exec
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe.h"
#include "sql.h"

static __thread long own_value = 100;
static pthread_key_t key;
static pthread_barrier_t barrier;
static _Atomic long destroyed, comparisons;
static int idle_pipe[2];

static void destroy(void *value)
{
    destroyed += probe_add((long)value, 0);
}

/* Every thread is inside this at once. */
static long meet(long index)
{
    CHECK(own_value == 100);
    own_value = index;
    pthread_setspecific(key, (void *)1);
    errno = index;
    pthread_barrier_wait(&barrier);
    CHECK(probe_swap_errno(0) == index);
    return own_value;
}

static void *meet_in_callback(void *index)
{
    return (void *)probe_call(meet, (long)index);
}

static void guest_threads(void)
{
    pthread_t threads[80];
    long sum = 0;

    pthread_barrier_init(&barrier, NULL, COUNT(threads));
    for (long i = 0; i < COUNT(threads); i++) {
        threads[i] = start_thread(meet_in_callback, (void *)i);
    }
    for (int i = 0; i < COUNT(threads); i++) {
        sum += finish_thread(threads[i]);
    }
    SHOW(sum);
    SHOW(destroyed);
}

static void library_threads(void)
{
    pthread_barrier_init(&barrier, NULL, 8);
    for (int round = 0; round < 3; round++) {
        SHOW(probe_run_threads(8, meet));
    }
    SHOW(own_value);
    SHOW(destroyed);
}

/* The library's threads block every signal, and this call takes a fault. */
static long call_untyped(long index)
{
    return probe_call_untyped(labs, -index);
}

static void untyped_callback_on_library_thread(void)
{
    SHOW(probe_run_threads(3, call_untyped));
}

static int compare_backwards(void *arg, int a_size, const void *a, int b_size,
                             const void *b)
{
    comparisons++;
    return memcmp(b, a, 8);
}

static void sqlite_sorter_threads(void)
{
    sqlite3 *db = open_database(":memory:");

    sqlite3_create_collation(db, "backwards", SQLITE_UTF8, NULL,
                             compare_backwards);
    sql(db, "PRAGMA threads = 3; PRAGMA cache_size = 10; CREATE TABLE t AS "
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000) "
        "SELECT printf('%08d%3000s', i * 7919 % 1009, '') AS word FROM n;"
        "CREATE INDEX i ON t(word COLLATE backwards);"
        "SELECT trim(word) FROM t ORDER BY word COLLATE backwards LIMIT 3");
    CHECK(comparisons > 1000);
    sqlite3_close(db);
}

static void *block_in_library(void *unused)
{
    return (void *)probe_read(idle_pipe[0]);
}

static void *spin_in_library(void *state)
{
    probe_spin(state);
    return NULL;
}

static pthread_t start_spinning(int *state)
{
    pthread_t thread = start_thread(spin_in_library, state);

    while (!__atomic_load_n(state, __ATOMIC_SEQ_CST)) {
        usleep(1000);
    }
    return thread;
}

static void use_library(void)
{
    SHOW(probe_call(labs, -1));
    SHOW(probe_run_threads(2, labs));
}

static void fork_while_others_are_inside(void)
{
    pthread_t blocked = start_thread(block_in_library, NULL);
    int state = 0;
    pthread_t busy = start_spinning(&state);

    SHOW(in_child(use_library));
    SHOW(system("exit 3"));
    __atomic_store_n(&state, 2, __ATOMIC_SEQ_CST);
    probe_write(idle_pipe[1]);
    finish_thread(busy);
    SHOW(finish_thread(blocked));
}

static void leave_others_inside(void)
{
    static int state;

    start_thread(block_in_library, NULL);
    start_spinning(&state);
}

static void exec_with_others_inside(void)
{
    leave_others_inside();
    execl("/bin/sh", "sh", "-c", "exit 5", NULL);
}

static void exec_and_exit_while_others_are_inside(void)
{
    SHOW(in_child(exec_with_others_inside));
    SHOW(in_child(leave_others_inside));
}

static long fork_here(long unused)
{
    return fork();
}

static void fork_in_callback(void)
{
    pid_t child = probe_call(fork_here, 0) - 1;

    if (!child) {
        _exit(probe_call(labs, -6));
    }
    SHOW(finish_child(child));
}

static void show_forks(void)
{
    SHOW(probe_forks_seen());
}

static void fork_handlers_of_constructor(void)
{
    show_forks();
    in_child(show_forks);
    show_forks();
}

int main(int argc, char **argv)
{
    CHECK(!pthread_key_create(&key, destroy) && !pipe(idle_pipe));
    RUN(library_threads);
    RUN(guest_threads);
    RUN(untyped_callback_on_library_thread);
    RUN(sqlite_sorter_threads);
    RUN(fork_while_others_are_inside);
    RUN(exec_and_exit_while_others_are_inside);
    RUN(fork_in_callback);
    RUN(fork_handlers_of_constructor);
    return 0;
}
