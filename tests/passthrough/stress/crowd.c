/*
 * Many threads use libraries amid signals, forks, unloading and code flushes
 *
 * Usage: crowd SEED THREADS SECONDS
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <openssl/evp.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <time.h>
#include <zlib.h>
#include "../programs/scenario.h"

enum {
    DATA_SIZE = 3000,
    MIN_ROUNDS = 4,
    MAX_THREADS = 1000,
    CODE_SIZE = 1 << 17,
    ALLOWED_GROWTH_KIB = 16 << 10,
};

typedef int Bzip2Pack(void *, unsigned *, void *, unsigned, int, int, int);

static unsigned char data[DATA_SIZE], digest[32];
static uLong checksum;
static int first_seed, thread_count;
static pthread_t threads[MAX_THREADS];
static pthread_barrier_t barrier;
static _Atomic bool finished;
static _Atomic long signals, forks, tasks;
static __thread unsigned seed;
static __thread long calls_seen;

static void scale(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    sqlite3_result_int64(result, sqlite3_value_int(argv[0]) *
                         (intptr_t)sqlite3_user_data(result));
}

static int add_row(void *sum, int count, char **values, char **names)
{
    *(long *)sum += atol(values[0]);
    calls_seen++;
    return 0;
}

static void use_sqlite(void)
{
    intptr_t factor = rand_r(&seed) % 1000;
    long sum = 0;
    sqlite3 *db;

    calls_seen = 0;
    CHECK(sqlite3_open(":memory:", &db) == SQLITE_OK);
    sqlite3_create_function(db, "scale", 1, SQLITE_UTF8, (void *)factor, scale,
                            NULL, NULL);
    sqlite3_exec(db, "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
                 "LIMIT 40) SELECT scale(i) FROM n", add_row, &sum, NULL);
    CHECK(sum == 820 * factor && calls_seen == 40);
    CHECK(sqlite3_close(db) == SQLITE_OK);
}

static long count_write(BIO *bio, int operation, const char *bytes, size_t size,
                        int argi, long argl, int result, size_t *processed)
{
    calls_seen += operation == BIO_CB_WRITE;
    return result;
}

static void use_openssl(void)
{
    BIO *bio = BIO_push(BIO_new(BIO_f_md()), BIO_new(BIO_s_null()));
    int split = 1 + rand_r(&seed) % (DATA_SIZE - 1);
    char actual[sizeof(digest)];

    calls_seen = 0;
    BIO_set_md(bio, EVP_sha256());
    BIO_set_callback_ex(bio, count_write);
    BIO_write(bio, data, split);
    BIO_write(bio, data + split, DATA_SIZE - split);
    BIO_gets(bio, actual, sizeof(actual));
    CHECK(!memcmp(actual, digest, sizeof(digest)) && calls_seen == 2);
    BIO_free_all(bio);
}

static void *allocate(void *opaque, unsigned count, unsigned size)
{
    return malloc((size_t)count * size);
}

static void release(void *opaque, void *block)
{
    free(block);
}

static void use_zlib(void)
{
    unsigned char packed[DATA_SIZE], unpacked[DATA_SIZE];
    uLongf size = DATA_SIZE;
    z_stream stream = {
        .next_in = data, .avail_in = DATA_SIZE,
        .next_out = packed, .avail_out = DATA_SIZE,
        .zalloc = allocate, .zfree = release,
    };

    deflateInit2(&stream, 1 + rand_r(&seed) % 9, Z_DEFLATED, 10, 2, 0);
    CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    CHECK(uncompress(unpacked, &size, packed, stream.total_out) == Z_OK);
    CHECK(!memcmp(data, unpacked, DATA_SIZE));
}

static void load_and_unload(void)
{
    void *library = dlopen("libbz2.so.1.0", RTLD_NOW);
    Bzip2Pack *pack = dlsym(library, "BZ2_bzBuffToBuffCompress");
    char packed[DATA_SIZE];
    unsigned size = DATA_SIZE;

    CHECK(!pack(packed, &size, data, 200, 1, 0, 0));
    CHECK(!memcmp(packed, "BZh1", 4));
    dlclose(library);
}

static void fork_and_call(void)
{
    pid_t child = fork();

    CHECK(child >= 0);
    if (!child) {
        use_zlib();
        _exit(0);
    }
    CHECK(finish_child(child) == 0);
    forks++;
}

/* New code all the time fills the emulator's code buffer, which is small. */
static void run_new_code(void)
{
    unsigned char *code = mmap(NULL, CODE_SIZE,
                               PROT_READ | PROT_WRITE | PROT_EXEC,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned char *next = code;
    int count = 1000 + rand_r(&seed) % 8000;

#ifdef __aarch64__
    for (int i = 0; i < count; i++) {
        /* add w0, w0, 1; cbz w0, .+4 */
        next = mempcpy(next, (uint32_t[]) { 0x11000400, 0x34000020 }, 8);
    }
    next = mempcpy(next, (uint32_t[]) { 0xd65f03c0 }, 4);
    __builtin___clear_cache(code, next);
#else
    next = mempcpy(next, "\x89\xf8", 2);            /* mov %edi, %eax */
    for (int i = 0; i < count; i++) {
        next = mempcpy(next, "\xff\xc0\x74\x00", 4); /* inc %eax; jz .+2 */
    }
    *next = 0xc3;
#endif
    CHECK(((int (*)(int))code)(5) == 5 + count);
    munmap(code, CODE_SIZE);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    CHECK(crc32(0, data, DATA_SIZE) == checksum);
    signals++;
}

static void one_task(void)
{
    static void (*const usual[])(void) = { use_sqlite, use_openssl, use_zlib };
    static void (*const rare[])(void) = {
        load_and_unload, load_and_unload, fork_and_call, run_new_code,
    };

    pthread_kill(threads[rand_r(&seed) % thread_count], SIGUSR1);
    if (rand_r(&seed) % thread_count < 2) {
        rare[rand_r(&seed) % COUNT(rare)]();
    }
    usual[rand_r(&seed) % COUNT(usual)]();
    tasks++;
}

static void *work(void *index)
{
    seed = first_seed * MAX_THREADS + (intptr_t)index;
    for (;;) {
        pthread_barrier_wait(&barrier);
        if (finished) {
            return NULL;
        }
        for (int i = 0; i < 5; i++) {
            one_task();
        }
        pthread_barrier_wait(&barrier);
    }
}

static void run_round(void)
{
    pthread_barrier_wait(&barrier);
    load_and_unload();
    fork_and_call();
    run_new_code();
    pthread_barrier_wait(&barrier);
}

int main(int argc, char **argv)
{
    time_t start = time(NULL), seconds = atoi(argv[3]);
    long early_peak = 0, last = 0;

    seed = first_seed = atoi(argv[1]);
    thread_count = atoi(argv[2]);
    CHECK(thread_count > 0 && thread_count <= MAX_THREADS);
    for (int i = 0; i < DATA_SIZE; i++) {
        data[i] = 'a' + rand_r(&seed) % 8;
    }
    checksum = crc32(0, data, DATA_SIZE);
    EVP_Digest(data, DATA_SIZE, digest, NULL, EVP_sha256(), NULL);

    handle(SIGUSR1, on_signal, SA_RESTART);
    pthread_barrier_init(&barrier, NULL, thread_count + 1);
    for (intptr_t i = 0; i < thread_count; i++) {
        threads[i] = start_thread(work, (void *)i);
    }
    for (int round = 0; round < MIN_ROUNDS || time(NULL) < start + seconds;
         round++) {
        run_round();
        last = memory_in_use().resident_kib;
        if (last > early_peak && (round < MIN_ROUNDS - 1 ||
                                  time(NULL) < start + seconds / 3)) {
            early_peak = last;
        }
    }
    finished = true;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < thread_count; i++) {
        finish_thread(threads[i]);
    }
    printf("%ld tasks, %ld signals, %ld forks; %ld MiB early, %ld at the end\n",
           tasks, signals, forks, early_peak >> 10, last >> 10);
    CHECK(last <= early_peak + early_peak / 10 + ALLOWED_GROWTH_KIB);
    return 0;
}
