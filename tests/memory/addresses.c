/*
 * Counts the addresses that lie past x86-64's 47 bits, then does so after exec
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <unistd.h>
#include "whereabouts.h"

#define HIGH ((void *)0x900000000000)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define SHOW(address) show(#address, (const void *)(address))

static int low;

static void show(const char *what, const void *address)
{
    if (!address || (uintptr_t)address >> 47) {
        printf("%s: %p\n", what, address);
    } else {
        low++;
    }
}

static void *thread(void *unused)
{
    SHOW(__builtin_frame_address(0));
    SHOW(malloc(16));
    list_whereabouts(show);
    return unused;
}

int main(int argc, char **argv)
{
    int segment = shmget(IPC_PRIVATE, 4096, 0600);
    void *page = mmap(HIGH, 4096, PROT_READ, ANONYMOUS, -1, 0);
    struct rlimit stack;
    pthread_t id;

    SHOW(main);
    SHOW(argv);
    SHOW(sbrk(64 << 20));
    SHOW(getauxval(AT_BASE));
    SHOW(getauxval(AT_SYSINFO_EHDR));
    SHOW(dlsym(RTLD_DEFAULT, "puts"));
    SHOW(malloc(1 << 20));
    SHOW(page);
    SHOW(shmat(segment, NULL, 0));
    if (mmap(HIGH, 4096, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0) == HIGH ||
        mremap(page, 4096, 4096, MREMAP_MAYMOVE | MREMAP_FIXED, HIGH) == HIGH ||
        shmat(segment, HIGH, 0) == HIGH) {
        puts("a fixed high address was accepted");
    }
    SHOW(mremap(page, 4096, 1 << 30, MREMAP_MAYMOVE));
    shmctl(segment, IPC_RMID, NULL);
    list_whereabouts(show);
    pthread_create(&id, NULL, thread, NULL);
    pthread_join(id, NULL);
    getrlimit(RLIMIT_STACK, &stack);
    printf("%d are low; the stack may have %ld\n", low, stack.rlim_cur);
    fflush(stdout);
    return argc == 1 && execl(argv[0], argv[0], "again", NULL);
}
