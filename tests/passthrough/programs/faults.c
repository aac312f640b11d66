/*
 * A library is given bad pointers, and the guest is given the library's memory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include "probe.h"
#include "scenario.h"

enum { AREA = 1 << 16 }; /* whole pages on every host */

/* A misaligned PC would raise another signal on Arm. */
#ifdef __aarch64__
#define ODD 0
#else
#define ODD 1
#endif

typedef void Copier(int *to, const int *from);

static void leaf_memcpy(int *to, const int *from)
{
    memcpy(to, from, sizeof(*to));
}

static Copier *const copiers[] = { probe_copy, probe_leaf_copy, leaf_memcpy };
static sigjmp_buf target;
static siginfo_t fault;
static int *area;

static void *map(int protection)
{
    return mmap(NULL, AREA, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    fault = *info;
    siglongjmp(target, 1);
}

static void repair(int number, siginfo_t *info, void *context)
{
    fault = *info;
    mprotect(area, AREA, PROT_READ | PROT_WRITE);
    area[5] = probe_add(70, 7);
}

static void expect_fault(int *to, const int *from, const void *address)
{
    for (int i = 0; i < COUNT(copiers); i++) {
        if (!sigsetjmp(target, true)) {
            copiers[i](to, from);
            CHECK(false);
        }
        printf("signal %d, code %d\n", fault.si_signo, fault.si_code);
        CHECK(fault.si_addr == address);
    }
}

static void handler_jumps_out(void)
{
    int *hidden = map(PROT_NONE), *read_only = map(PROT_READ);
    int *past_end = mmap(NULL, AREA, PROT_READ, MAP_PRIVATE,
                         fileno(tmpfile()), 0);
    int value = 0;

    handle(SIGSEGV, jump_out, 0);
    handle(SIGBUS, jump_out, 0);
    expect_fault(&value, (int *)24, (int *)24);
    expect_fault(&value, hidden + 3, hidden + 3);
    expect_fault(read_only + 9, &value, read_only + 9);
    expect_fault(&value, past_end, past_end);
}

static void handler_repairs_page(void)
{
    handle(SIGSEGV, repair, 0);
    for (int i = 0; i < COUNT(copiers); i++) {
        int value = 0;

        area = map(PROT_NONE);
        copiers[i](&value, area + 5);
        CHECK(value == 77 && fault.si_addr == area + 5);
        mprotect(area, AREA, PROT_READ);
        copiers[i](area + 6, &value);
        CHECK(area[6] == 77 && fault.si_addr == area + 6);
    }
}

enum { AREAS = 48, LAG = 8 };
static char *heap;
static int faults[AREAS];

/* Protects finished areas again, so that a function that starts over shows. */
static void write_barrier(int number, siginfo_t *info, void *context)
{
    int index = ((char *)info->si_addr - heap) / AREA;

    CHECK(++faults[index] == 1);
    mprotect(heap + index * AREA, AREA, PROT_READ | PROT_WRITE);
    if (index > LAG && index < AREAS - 1 && faults[index - LAG] &&
        faults[index - 1]) {
        mprotect(heap + (index - LAG) * AREA, AREA, PROT_NONE);
    }
}

static void leaf_goes_on_after_faults(void)
{
    static char source[AREAS * AREA];

    handle(SIGSEGV, write_barrier, 0);
    for (int i = 0; i < 4; i++) {
        heap = mmap(NULL, sizeof(source), PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memset(faults, 0, sizeof(faults));
        memset(source, i, sizeof(source));
        CHECK(i == 0 ? !memchr(heap, 1, sizeof(source)) :
              i == 1 ? memset(heap, i, sizeof(source)) == heap :
              i == 2 ? memcpy(heap, source, sizeof(source)) == heap :
                       memmove(heap, source, sizeof(source)) == heap);
        mprotect(heap, sizeof(source), PROT_READ);
        CHECK(!memcmp(heap, source, sizeof(source)));
    }
}

static void bad_callback(void)
{
    void *const addresses[] = { NULL, (void *)(0x1000 + ODD), map(PROT_READ) };

    handle(SIGSEGV, jump_out, 0);
    for (int i = 0; i < 2 * COUNT(addresses); i++) {
        void *address = addresses[i / 2];

        if (!sigsetjmp(target, true)) {
            i % 2 ? probe_call(address, 0) : probe_call_untyped(address, 0);
            CHECK(false);
        }
        CHECK(fault.si_addr == address);
    }
}

static void library_data_is_not_code(void)
{
    ProbeCallback *data = (ProbeCallback *)probe_strdup("data");

    handle(SIGSEGV, jump_out, 0);
    if (!sigsetjmp(target, true)) {
        data(0);
        CHECK(false);
    }
    CHECK(fault.si_addr == data);
}

static void library_rewrites_guest_code(void)
{
    char *code = map(PROT_READ | PROT_WRITE | PROT_EXEC);

#ifdef __aarch64__
    /* The word is mov w0, #value; then comes ret. */
    char *start = memcpy(code + 12, "\0\0\0\0\xc0\3\x5f\xd6", 8);
    int opcode = 0x52800000, shift = 5;
#else
    /* mov $0, %eax; ret, placed so that the operand is aligned */
    char *start = memcpy(code + 11, "\xb8\0\0\0\0\xc3", 6);
    int opcode = 0, shift = 0;
#endif

    for (int value = 0; value < 2 * COUNT(copiers); value++) {
        copiers[value % COUNT(copiers)]((int *)(code + 12),
                                        &(int) { opcode | value << shift });
        __builtin___clear_cache(start, start + 8);
        SHOW(((int (*)(void))start)());
    }
}

static int copier_index;

static void crash(void)
{
    const struct sigaction by_default = { .sa_handler = SIG_DFL };
    int value;

    sigaction(SIGSEGV, &by_default, NULL);
    copiers[copier_index](&value, NULL);
}

static void unhandled_fault_kills(void)
{
    for (copier_index = 0; copier_index < COUNT(copiers); copier_index++) {
        SHOW(in_child(crash));
    }
}

static void system_calls_on_library_memory(void)
{
    char *path = probe_strdup("/dev/zero");
    struct stat *status = probe_realloc(NULL, sizeof(*status));
    struct iovec *vector = probe_realloc(NULL, sizeof(*vector));
    char *large = probe_realloc(NULL, 1 << 20);
    int fd = open(path, O_RDONLY);

    CHECK(!stat(path, status) && S_ISCHR(status->st_mode));
    *vector = (struct iovec) { large, 1 << 20 };
    SHOW(readv(fd, vector, 1));
    CHECK(read(fd, (void *)probe_own_methods(), 8) < 0 && errno == EFAULT);
    CHECK(read(fd, map(PROT_NONE), 8) < 0 && errno == EFAULT);
    close(fd);
}

static void large_transfers_of_library_memory(void)
{
    enum { SIZE = 1 << 20 };
    char *from = memset(probe_realloc(NULL, SIZE), 7, SIZE);
    char *to = probe_realloc(NULL, SIZE), *unmapped = (char *)atol("4096");
    int fd = fileno(tmpfile()), event = eventfd(0, 0);

    SHOW(write(fd, from, SIZE));
    SHOW(pwrite(fd, from, SIZE, 1));
    SHOW(writev(fd, &(struct iovec) { from, SIZE }, 1));
    CHECK(pread(fd, to, SIZE, 0) == SIZE && !memcmp(to, from, SIZE));
    CHECK(pread(fd, unmapped, SIZE, 0) < 0 && errno == EFAULT);
    CHECK(write(fd, unmapped, SIZE) < 0 && errno == EFAULT);
    CHECK(writev(fd, &(struct iovec) { unmapped, 1 }, 1) < 0 &&
          errno == EFAULT);
    /* QEMU itself reads what goes to this kind of descriptor. */
    CHECK(write(event, unmapped, 8) < 0 && errno == EFAULT);
}

static void *take_lock(void *mutex)
{
    pthread_mutex_lock(mutex);
    return (void *)(intptr_t)pthread_mutex_unlock(mutex);
}

static void instructions_on_library_memory(void)
{
    pthread_mutex_t *mutex = probe_realloc(NULL, sizeof(*mutex));
    __uint128_t *wide = probe_realloc(NULL, 512);
    pthread_t thread;

    pthread_mutex_init(mutex, NULL);
    pthread_mutex_lock(mutex);
    thread = start_thread(take_lock, mutex);
    usleep(50000);
    pthread_mutex_unlock(mutex);
    SHOW(finish_thread(thread));

    *wide = 1;
    SHOW(__sync_bool_compare_and_swap(wide, 1, 2));
#ifdef __aarch64__
    asm("dc zva, %0; movi v0.16b, 7; st1 {v0.16b}, [%1]"
        : : "r"(wide + 8), "r"(wide + 31) : "v0", "memory");
#else
    __builtin_ia32_fxsave(wide);
    __builtin_ia32_fxrstor(wide);
    asm("mov %0, %%rdi; mov $512, %%ecx; mov $7, %%al; rep stosb"
        : : "r"(wide) : "rdi", "rcx", "rax", "memory");
#endif
    SHOW(((char *)wide)[511]);
}

int main(int argc, char **argv)
{
    RUN(handler_jumps_out);
    RUN(handler_repairs_page);
    RUN(leaf_goes_on_after_faults);
    RUN(bad_callback);
    RUN(library_data_is_not_code);
    RUN(library_rewrites_guest_code);
    RUN(unhandled_fault_kills);
    RUN(system_calls_on_library_memory);
    RUN(large_transfers_of_library_memory);
    RUN(instructions_on_library_memory);
    return 0;
}
