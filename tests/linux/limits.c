/*
 * The limits on address space, data and stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/shm.h>
#include "cases.h"

#define MIB (1L << 20)

static int limit(int resource, rlim_t soft)
{
    struct rlimit value;

    getrlimit(resource, &value);
    value.rlim_cur = soft;
    return setrlimit(resource, &value);
}

static void *map(size_t size, int protection, int flags)
{
    return mmap(NULL, size, protection, flags | MAP_ANONYMOUS, -1, 0);
}

STEP(map_much)
{
    show_line("/proc/self/limits", "Max address space");
    OK(map(40 * MIB, PROT_NONE, MAP_PRIVATE));
    OK(map(40 * MIB, PROT_NONE, MAP_SHARED));
}

CASE(address_space)
{
    char *memory;

    SHOW(setrlimit(RLIMIT_AS, &(struct rlimit) { 2, 1 }));
    SHOW(setrlimit(RLIMIT_AS, &(struct rlimit) { 64 * MIB, 100 * MIB }));
    memory = map(40 * MIB, PROT_READ, MAP_PRIVATE);
    OK(mmap(memory, 40 * MIB, PROT_NONE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
    OK(mremap(memory, 40 * MIB, 80 * MIB, MREMAP_MAYMOVE));
    OK(sbrk(40 * MIB));
    munmap(memory, 40 * MIB);
    OK(sbrk(40 * MIB));
    execute("map_much");
}

CASE(data)
{
    char *memory = map(64 * MIB, PROT_NONE, MAP_PRIVATE);

    SHOW(limit(RLIMIT_DATA, 16 * MIB));
    OK(map(32 * MIB, PROT_WRITE, MAP_SHARED));
    SHOW(mprotect(memory, 8 * MIB, PROT_WRITE));
    SHOW(mprotect(memory, 12 * MIB, PROT_WRITE));
    SHOW(mprotect(memory, 20 * MIB, PROT_WRITE));
    SHOW(!malloc(8 * MIB));
    SHOW(limit(RLIMIT_DATA, RLIM_INFINITY));
    SHOW(!malloc(8 * MIB));
}

static __attribute__((noinline)) int descend(int kilobytes)
{
    char frame[1000];

    asm volatile("" : : "r"(frame) : "memory");
    kilobytes = kilobytes ? descend(kilobytes - 1) : 0;
    asm volatile("" : : "r"(frame) : "memory");
    return kilobytes;
}

STEP(descend_far)
{
    descend(20000);
}

CASE(stack)
{
    limit(RLIMIT_STACK, 8 * MIB);
    IN_CHILD(descend(20000));
    IN_CHILD(limit(RLIMIT_STACK, 32 * MIB), descend(20000));
    IN_CHILD(limit(RLIMIT_STACK, MIB), descend(800), puts("fits"),
             descend(1200));
    IN_CHILD(limit(RLIMIT_STACK, RLIM_INFINITY), execute("descend_far"));
    IN_CHILD(limit(RLIMIT_STACK, 16 * MIB), execute("descend_far"));
    IN_CHILD(limit(RLIMIT_STACK, MIB / 4),
             execl("/bin/sh", "sh", "-c", "ulimit -s", NULL));
}

CASE(of_another_process)
{
    struct rlimit value = { 64 * MIB, 64 * MIB };
    int ends[2];
    pid_t child;

    pipe(ends);
    child = fork();
    if (!child) {
        read(ends[0], &child, 1);
        map_much();
        _exit(0);
    }
    prlimit(child, RLIMIT_AS, &value, NULL);
    value.rlim_cur = 0;
    SHOW(prlimit(child, RLIMIT_AS, NULL, &value));
    SHOW(value.rlim_cur);
    write(ends[1], "", 1);
    SHOW(status_of(child));
}
