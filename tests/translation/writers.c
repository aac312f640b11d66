/*
 * Changes code by ways that write protection does not see, and very often.
 *
 * Usage: writers LIBRARY, which exports answer() and may be overwritten.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 65536      /* a whole page on any host */
#define SIZE (2 * PAGE)
#define ROUNDS 12
#define RW (PROT_READ | PROT_WRITE)
#define RX (PROT_READ | PROT_EXEC)
#define RWX (RW | RX)

#define PUT(at, bytes) memcpy(at, bytes, sizeof(bytes) - 1)
#define require(condition) ((condition) ? (void)0 : abort())

static uint8_t *map(int prot, int flags, int fd)
{
    void *memory = mmap(NULL, SIZE, prot, flags, fd, 0);

    require(memory != MAP_FAILED);
    return memory;
}

static int new_file(void)
{
    int fd = memfd_create("code", 0);

    require(!ftruncate(fd, SIZE));
    return fd;
}

static uint8_t *constant(uint8_t *at, int value)
{
    PUT(at, "\xb8....\xc3");            /* mov $value, %eax; ret */
    memcpy(at + 1, &value, 4);
    return at;
}

static long call(const void *code, long a, const void *b)
{
    return ((long (*)(long, const void *))code)(a, b);
}

/* Runs it often enough to be linked. */
static void show(const char *what, const void *code)
{
    long sum = 0;

    for (int i = 0; i < 4; i++) {
        sum = sum * 7 + call(code, 0, NULL);
    }
    printf("%s %lx\n", what, sum);
}

static void rewrite(const char *what, uint8_t *data, const uint8_t *code)
{
    PUT(data + 64, "\xe8\xbb\xff\xff\xff\xc3");     /* call code; ret */
    for (int i = 0; i < ROUNDS; i++) {
        constant(data, i);
        show(what, code + 64);
        constant(data + PAGE - 2, i << 16);         /* on two pages */
        show(what, code + PAGE - 2);
    }
}

static void append_after_branch(uint8_t *data, const uint8_t *code)
{
    memset(data, 0xcc, 128);
    PUT(data, "\x85\xff\x74\x3c");                  /* test %edi, %edi; jz */
    constant(data + 64, 1);
    show("taken", code);
    constant(data + 4, 2);
    printf("appended %ld\n", call(code, 1, NULL));
}

/* The jump's target overwrites the flags at first, and later reads them. */
static void revive_flags(uint8_t *data, const uint8_t *code)
{
    PUT(data, "\x31\xc0\x83\xff\x05\xeb\x39");      /* cmp $5, %edi; jmp */
    PUT(data + 64, "\x31\xc0\xc3");
    show("dead flags", code);
    PUT(data + 64, "\x0f\x92\xc0\xc3");             /* setb %al */
    printf("live flags %ld %ld\n", call(code, 4, NULL), call(code, 5, NULL));
}

/* The block is left halfway, with flags and a stack pointer to settle. */
static void patch_ahead(uint8_t *data, const uint8_t *code)
{
    PUT(data, "\x83\xff\x05"                        /* cmp $5, %edi */
              "\x57"                                /* push %rdi */
              "\x89\x3e"                            /* mov %edi, (%rsi) */
              "\xb8...."                            /* mov $patched, %eax */
              "\x59"                                /* pop %rcx */
              "\x48\x11\xc8\xc3");                  /* adc %rcx, %rax; ret */
    for (int i = 0; i < ROUNDS; i++) {
        printf("ahead %ld\n", call(code, i, data + 7));
    }
}

static sigjmp_buf escape;

static void on_fault(int signal)
{
    siglongjmp(escape, 1);
}

static void escape_from(int number)
{
    sigaction(number, &(struct sigaction) { .sa_handler = on_fault }, NULL);
}

/* A block that ends in an exception. */
static void breakpoint(uint8_t *data, const uint8_t *code)
{
    constant(data, 3);
    show("before breakpoint", code);
    data[0] = 0xcc;
    escape_from(SIGTRAP);
    if (!sigsetjmp(escape, 1)) {
        show("missed breakpoint", code);
    }
}

static void exercise(const char *what, uint8_t *data, const uint8_t *code)
{
    rewrite(what, data, code);
    append_after_branch(data, code);
    revive_flags(data, code);
    patch_ahead(data, code);
    breakpoint(data, code);
}

static void other_views(void)
{
    int fd = new_file(), id = shmget(IPC_PRIVATE, SIZE, 0700);
    uint8_t *data = map(RW, MAP_SHARED, fd), *code = map(RW, MAP_SHARED, fd);

    exercise("shared", data, map(RX, MAP_SHARED, fd));
    exercise("private", data, map(RX, MAP_PRIVATE, fd));
    require(!mprotect(code, SIZE, RX));
    exercise("executable later", data, code);

    data = map(RW, MAP_SHARED | MAP_ANONYMOUS, -1);
    code = mremap(data, 0, SIZE, MREMAP_MAYMOVE);
    require(!mprotect(code, SIZE, RX));
    exercise("duplicated", data, code);

    data = shmat(id, NULL, 0);
    code = shmat(id, NULL, SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
    require(!mprotect(code, SIZE, RX));
    exercise("System V", data, code);

    /* Only the instruction's second page has another writer. */
    data = map(RW, MAP_SHARED, fd);
    code = map(RWX, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    mmap(code + PAGE, PAGE, RX, MAP_SHARED | MAP_FIXED, fd, 0);
    code[PAGE - 1] = 0xb8;
    for (int i = 0; i < 3; i++) {
        memcpy(data, constant(data + 64, i) + 1, 5);
        show("second page", code + PAGE - 1);
    }
}

static void other_process(void)
{
    uint8_t *code = map(RWX, MAP_SHARED | MAP_ANONYMOUS, -1);

    show("parent", constant(code, 1));
    if (!fork()) {
        constant(code, 2);
        _exit(0);
    }
    wait(NULL);
    show("child", code);
}

static void *spin(void *code)
{
    return (void *)call(code, 0, code + 64);
}

static void other_thread(void)
{
    int fd = new_file();
    uint8_t *data = map(RW, MAP_SHARED, fd);
    pthread_t thread;
    void *result;

    /* 1: movb $1, (%rsi); jmp 1b */
    PUT(data, "\xc6\x06\x01\xeb\xfb");
    constant(data + 5, 7);
    pthread_create(&thread, NULL, spin, map(RWX, MAP_SHARED, fd));
    while (!__atomic_load_n(&data[64], __ATOMIC_ACQUIRE)) {
        sched_yield();
    }
    data[4] = 0;
    pthread_join(thread, &result);
    printf("released %p\n", result);
}

static void file_writes(void)
{
    int fd = new_file();
    uint8_t *shared = map(RX, MAP_SHARED, fd), bytes[6];
    uint8_t *private = map(RX, MAP_PRIVATE, fd);

    for (int i = 0; i < 3; i++) {
        require(pwrite(fd, constant(bytes, i), 6, 0) == 6);
        show("written", shared);
        show("written", private);
    }
}

static void library_writes(const char *path)
{
    void *answer = dlsym(dlopen(path, RTLD_NOW), "answer");
    uint8_t bytes[6];
    Dl_info where;
    int fd;

    show("library", answer);
    require(dladdr(answer, &where));
    fd = open(path, O_WRONLY);
    for (int i = 3; i > 0; i--) {
        require(pwrite(fd, constant(bytes, i), 6,
                       answer - where.dli_fbase) == 6);
        show("library", answer);
    }
}

static __attribute__((noipa)) long own_function(void)
{
    return 0x1234;
}

static void process_memory(void *code)
{
    int fd = dup(open("/proc/self/mem", O_RDWR));
    uint8_t bytes[6];
    struct iovec vector = { bytes, 6 };

    show("memory", code);
    for (int i = 0; i < 4; i++) {
        constant(bytes, i);
        lseek(fd, i < 2 ? (off_t)code : 0, SEEK_SET);
        require(6 == (i == 0 ? write(fd, bytes, 6) :
                      i == 1 ? writev(fd, &vector, 1) :
                      i == 2 ? pwrite(fd, bytes, 6, (off_t)code) :
                      pwritev(fd, &vector, 1, (off_t)code)));
        show("memory", code);
    }
}

/* Such a page loses its write protection, and gets it back when it is calm. */
static void frequent_changes(void)
{
    static int i;   /* static, to survive longjmp */
    uint8_t *code = map(RWX, MAP_PRIVATE | MAP_ANONYMOUS, -1);

    exercise("busy", code, code);
    PUT(code, "\xff\xcf\x75\xfc");                  /* 1: dec %edi; jnz 1b */
    for (i = 0; i < 3; i++) {
        constant(code + 4, i);
        printf("calm %ld\n", call(code, 300000, NULL));
    }
    escape_from(SIGSEGV);
    for (i = 0; i < ROUNDS; i++) {
        require(!mprotect(code, SIZE, RW));
        constant(code, i / 2);
        if (!sigsetjmp(escape, 1)) {
            show("not executable", code);
        }
        require(!mprotect(code, SIZE, RX));
        show("protected", code);
    }
}

int main(int argc, char **argv)
{
    frequent_changes();
    process_memory(own_function);
    process_memory(constant(map(RWX, MAP_PRIVATE | MAP_ANONYMOUS, -1), 9));
    if (argc > 1) {
        library_writes(argv[1]);
    }
    file_writes();
    other_views();
    other_process();
    other_thread();
    return 0;
}
