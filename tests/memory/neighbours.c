/*
 * What must hold for pages that share a larger host page
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, LARGEST = 65536, RW = PROT_READ | PROT_WRITE };
enum { ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS, ROUNDS = 2000000 };

static char *aligned(int prot)
{
    char *pages = mmap(NULL, 3 * LARGEST, prot, ANONYMOUS, -1, 0);

    return pages + -(uintptr_t)pages % LARGEST;
}

static int file_of(int pages)
{
    int fd = memfd_create("file", 0);

    for (int i = 0; i < pages; i++) {
        dprintf(fd, "%-4096d", i);
    }
    return fd;
}

static void *count(void *counter)
{
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_fetch_add((long *)counter, 1, __ATOMIC_RELAXED);
    }
    return NULL;
}

static void write_beside_a_new_mapping(void)
{
    char *pages = mmap(aligned(RW), LARGEST, RW, MAP_PRIVATE | MAP_FIXED,
                       file_of(16), 0);
    pthread_t id;

    memset(pages, 0, sizeof(long));
    pthread_create(&id, NULL, count, pages);
    while (!__atomic_load_n((long *)pages, __ATOMIC_RELAXED)) {
        continue;
    }
    for (int i = 0; i < 200; i++) {
        mmap(pages + PAGE, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0);
        madvise(pages + 2 * PAGE, PAGE, MADV_DONTNEED);
    }
    pthread_join(id, NULL);
    printf("a neighbour counted to %ld\n", *(long *)pages);
}

static void outlive_a_file(void)
{
    int fd = file_of(16);
    char *pages = mmap(NULL, LARGEST, RW, MAP_PRIVATE, fd, 0);

    strcpy(mmap(pages + PAGE, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0), "kept");
    printf("truncated %d: %s\n", ftruncate(fd, 0), pages + PAGE);
}

static void share_single_pages(void)
{
    int fd = file_of(16), segment = shmget(IPC_PRIVATE, PAGE, 0600);
    char *page = mmap(NULL, PAGE, RW, MAP_SHARED, fd, 3 * PAGE), text[2] = "";
    char *in_reservation = mmap(aligned(PROT_NONE) + PAGE, PAGE, RW,
                                MAP_SHARED | MAP_FIXED, fd, PAGE);
    char *nameless = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    char *attached = shmat(segment, NULL, 0);

    shmctl(segment, IPC_RMID, NULL);
    if (fork() == 0) {
        *page = *in_reservation = *nameless = *attached = 'x';
        _exit(0);
    }
    wait(NULL);
    madvise(attached, PAGE, MADV_DONTNEED);
    printf("the child wrote %c %c %c %c", *page, *in_reservation, *nameless,
           *attached);
    printf(", and the file has %s\n", pread(fd, text, 1, PAGE) ? text : "?");
    printf("a second view: %c\n",
           *(char *)mremap(page, 0, 2 * PAGE, MREMAP_MAYMOVE));
}

static void show_map_of_odd_file(void)
{
    char *pages = mmap(aligned(PROT_NONE) + PAGE, 20 * PAGE, PROT_READ,
                       MAP_PRIVATE | MAP_FIXED, file_of(32), 2 * PAGE);
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[1024], name[256], rights[5];
    uintptr_t start, end, offset;

    while (fgets(line, sizeof(line), maps)) {
        if (sscanf(line, "%lx-%lx %4s %lx %*s %*s %255s", &start, &end, rights,
                   &offset, name) == 5 && start == (uintptr_t)pages) {
            printf("%s %lx+%lx %s: %.2s\n", name, offset, end - start, rights,
                   pages + 19 * PAGE);
        }
    }
}

int main(void)
{
    setbuf(stdout, NULL);
    write_beside_a_new_mapping();
    outlive_a_file();
    share_single_pages();
    show_map_of_odd_file();
    return 0;
}
