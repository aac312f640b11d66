/*
 * The guards that fault whatever the host's page size
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096 };
static sigjmp_buf back;

static void on_fault(int signal)
{
    siglongjmp(back, 1);
}

static void store(const char *what, char *address)
{
    if (sigsetjmp(back, 1)) {
        printf("%s: faults\n", what);
    } else {
        __atomic_store_n(address, 0, __ATOMIC_SEQ_CST);
        printf("%s: is written\n", what);
    }
}

static char *map(size_t size, int flags)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static void *thread(void *unused)
{
    pthread_attr_t attributes;
    void *lowest;
    size_t size;

    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &lowest, &size);
    store("a thread's last byte", lowest);
    store("its guard", (char *)lowest - 1);
    return unused;
}

int main(void)
{
    char *stack = map(5 * PAGE, MAP_STACK), *java = map(1 << 20, MAP_STACK);
    pthread_t id;

    sigaction(SIGSEGV, &(struct sigaction) { .sa_handler = on_fault }, NULL);
    for (int guard = 0; guard < 2; guard++) {
        char *pair = map(2 * PAGE, 0);

        mprotect(pair + guard * PAGE, PAGE, PROT_NONE);
        store("the first of two pages", pair + PAGE - 1);
        store("the second", pair + PAGE);
    }
    mprotect(stack, PAGE, PROT_NONE);
    store("a small stack's guard", stack + PAGE - 1);
    mprotect(java, 4 * PAGE, PROT_NONE);
    store("a guard of four pages", java + 4 * PAGE - 1);
    store("the stack above it", java + 4 * PAGE);
    pthread_create(&id, NULL, thread, NULL);
    return pthread_join(id, NULL);
}
