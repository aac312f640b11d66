/*
 * Shares memory in the way that argv names, then runs sample accesses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* One access to a function. The test reads their translations. */
asm(".section .samples, \"ax\"\n"
    "load: mov (%rdi), %rax; jmp done\n"
    "load_byte: movzbl 1(%rdi), %eax; jmp done\n"
    "load_signed: movswq 2(%rdi), %rax; jmp done\n"
    "store: mov %esi, (%rdi); jmp done\n"
    "store_byte: movb $1, 9(%rdi); jmp done\n"
    "other_load: adc (%rdi), %rax; jmp done\n"
    "other_store: mov %ah, (%rdi); jmp done\n"
    "vector_load: movq (%rdi), %xmm0; jmp done\n"
    "vector_store: movq %xmm0, (%rdi); jmp done\n"
    "fence: mfence; jmp done\n"
    "locked: lock incb (%rdi); jmp done\n"
    ".text\n"
    "done: ret\n");

typedef long Sample(char *address, int value);
Sample load, load_byte, load_signed, store, store_byte, other_load, other_store,
       vector_load, vector_store, fence, locked;

static void *idle(void *argument)
{
    return argument;
}

static int share(const char *how, const char *path)
{
    pthread_t thread;

    if (!strcmp(how, "thread")) {
        return pthread_create(&thread, NULL, idle, NULL) ||
               pthread_join(thread, NULL);
    }
    if (!strcmp(how, "anonymous")) {
        return mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                    -1, 0) == MAP_FAILED;
    }
    if (!strcmp(how, "file")) {
        return mmap(NULL, 1, PROT_READ, MAP_SHARED, open(path, O_RDONLY), 0) ==
               MAP_FAILED;
    }
    return 0;
}

int main(int argc, char **argv)
{
    static char memory[64] __attribute__((aligned(16)));

    if (share(argv[1], argv[2])) {
        return 1;
    }
    /* Every alignment, across a 16-byte boundary too. */
    for (char *p = memory; p < memory + 17; p++) {
        store(p, 0x89abcdef);
        store_byte(p, 0);
        other_load(p, 0);
        vector_load(p, 0);
        fence(p, 0);
        locked(p, 0);
        printf("%lx %lx %lx\n", load(p, 0), load_byte(p, 0), load_signed(p, 0));
        vector_store(p, 0);
        other_store(p, 0);
        memset(memory, 0, sizeof(memory));
    }
    return 0;
}
