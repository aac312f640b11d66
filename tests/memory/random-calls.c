/*
 * Random memory calls on 4 KiB pages, checked against a model after each
 *
 * Usage: random-calls SEED COUNT private|shared. With shared mappings a call
 * may be refused, and must then change nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 80, FILE_PAGES = 256, WORDS = PAGE / 8 };
enum { RW = PROT_READ | PROT_WRITE };
typedef enum Kind { HOLE, ANONYMOUS, PRIVATE, SHARED } Kind;

typedef struct Page {
    Kind kind;
    int prot, file_page;
    int mapping;        /* pages with the same number lie in one mapping */
    bool wiped;
    long value;
} Page;

static long (*const arena)[WORDS] = (void *)0x1000000000;
static Page model[PAGES];
static long shared_values[FILE_PAGES];
static int private_fd, shared_fd, mappings, step, refused;
static bool with_shared;
static char last_call[100];

static int below(int limit)
{
    return random() % limit;
}

static void fail(const char *what, int page)
{
    printf("step %d, after %s: page %d: %s\n", step, last_call, page, what);
    exit(1);
}

static bool succeeded(bool ok)
{
    if (!ok && (!with_shared || (errno != EINVAL && errno != ENOMEM))) {
        fail(strerror(errno), -1);
    }
    refused += !ok;
    return ok;
}

static long first_value(const Page *page)
{
    return page->kind == PRIVATE ? 1000 + page->file_page : 0;
}

static void check(bool in_child)
{
    for (int i = 0; i < PAGES; i++) {
        const Page *page = &model[i];
        long value = page->kind == SHARED ? shared_values[page->file_page] :
                     in_child && page->wiped ? 0 : page->value;

        if (page->prot && (arena[i][0] != value ||
                           arena[i][WORDS - 1] != value)) {
            fail("wrong content", i);
        }
    }
}

static int any_prot(void)
{
    static const int choices[] = {
        RW, RW, RW, PROT_READ, PROT_NONE, PROT_NONE, RW | PROT_EXEC
    };

    return choices[below(7)];
}

static bool all_mapped(int first, int count, bool mapped)
{
    for (int i = first; i < first + count; i++) {
        if (i >= PAGES || (model[i].kind != HOLE) != mapped) {
            return false;
        }
    }
    return true;
}

static void add_pages(int first, int count, Page page)
{
    for (int i = first; i < first + count; i++, page.file_page++) {
        page.value = first_value(&page);
        model[i] = page;
    }
}

static void do_map(int first, int count)
{
    Page page = { 1 + below(2 + with_shared), any_prot(),
                  below(2) ? first : below(PAGES), ++mappings };
    bool replace = below(3);
    int flags = (page.kind == SHARED ? MAP_SHARED : MAP_PRIVATE) |
                (page.kind == ANONYMOUS ? MAP_ANONYMOUS : 0) |
                (replace ? MAP_FIXED : MAP_FIXED_NOREPLACE);
    bool ok = mmap(arena[first], count * PAGE, page.prot, flags,
                   page.kind == SHARED ? shared_fd : private_fd,
                   page.file_page * PAGE) == arena[first];

    if (!replace && !all_mapped(first, count, false)) {
        if (ok || errno != EEXIST) {
            fail("replaced", first);
        }
    } else if (succeeded(ok)) {
        add_pages(first, count, page);
    }
}

static void do_unmap(int first, int count)
{
    if (succeeded(!munmap(arena[first], count * PAGE))) {
        memset(&model[first], 0, count * sizeof(Page));
    }
}

static void do_protect(int first, int count)
{
    int prot = any_prot();

    if (all_mapped(first, count, true) &&
        succeeded(!mprotect(arena[first], count * PAGE, prot))) {
        for (int i = first; i < first + count; i++) {
            model[i].prot = prot;
            model[i].mapping = model[i].mapping * 1009 % 1000003 + step;
        }
    }
}

static void do_write(int first, int count)
{
    for (int i = first; i < first + count; i++) {
        if (model[i].prot & PROT_WRITE) {
            arena[i][0] = arena[i][WORDS - 1] = model[i].value = random();
            if (model[i].kind == SHARED) {
                shared_values[model[i].file_page] = model[i].value;
            }
        }
    }
}

/* Translated code makes the emulator protect the page. */
static void do_run(int first, int count)
{
    int value = random();

    if ((model[first].prot & PROT_EXEC) && model[first].kind != SHARED) {
        arena[first][9] = 0xb8 | (long)value << 8 | 0xc3L << 40;
        if (((int (*)(void))&arena[first][9])() != value) {
            fail("stale code", first);
        }
    }
}

static void do_discard(int first, int count)
{
    if (all_mapped(first, count, true) &&
        succeeded(!madvise(arena[first], count * PAGE, MADV_DONTNEED))) {
        for (int i = first; i < first + count; i++) {
            model[i].value = first_value(&model[i]);
        }
    }
}

static void do_remove(int first, int count)
{
    for (int i = first; i < first + count; i++) {
        if (model[i].kind != SHARED || model[i].prot != RW) {
            count = i - first;
        }
    }
    if (madvise(arena[first], count * PAGE, MADV_REMOVE)) {
        fail(strerror(errno), first);
    }
    for (int i = first; i < first + count; i++) {
        shared_values[model[i].file_page] = 0;
    }
}

static void do_fork(int first, int count)
{
    int status;

    if (model[first].kind == ANONYMOUS && !with_shared &&
        succeeded(!madvise(arena[first], PAGE, MADV_WIPEONFORK))) {
        model[first].wiped = true;
        model[first].mapping = ++mappings;
    }
    if (below(20) == 0) {
        if (fork() == 0) {
            check(true);
            _exit(0);
        }
        if (wait(&status) < 0 || status) {
            fail("the child failed", -1);
        }
    }
}

static void do_remap(int first, int count)
{
    int size = 1 + below(12), to = below(PAGES - size), way = below(3), kept;
    void *result = arena[first];
    Page old[PAGES];

    for (kept = 0; kept < count &&
         model[first + kept].mapping == model[first].mapping;) {
        kept++;
    }
    count = kept;
    kept = size < count ? size : count;
    to = way ? to : first;
    if (model[first].kind == HOLE || (model[first].prot & PROT_EXEC) ||
        model[first].file_page + size > FILE_PAGES ||
        (way ? to < first + count && first < to + size :
         !all_mapped(first + count, size - count, false))) {
        return;
    }
    memcpy(old, &model[first], count * sizeof(Page));
    if (way == 2 && !with_shared && size > count && first + count < PAGES &&
        model[first + count].kind != HOLE) {
        result = mremap(result, count * PAGE, size * PAGE, MREMAP_MAYMOVE);
        result = mremap(result, size * PAGE, size * PAGE,
                        MREMAP_MAYMOVE | MREMAP_FIXED, arena[to]);
    } else {
        result = mremap(result, count * PAGE, size * PAGE,
                        way ? MREMAP_MAYMOVE | MREMAP_FIXED : 0, arena[to]);
    }
    /* Linux too shrinks a mapping before it tries to move it. */
    memset(&model[first + kept], 0, (count - kept) * sizeof(Page));
    if (succeeded(result == arena[to])) {
        memset(&model[first], 0, count * sizeof(Page));
        old[0].mapping = ++mappings;
        add_pages(to, size, old[0]);
        for (int i = 0; i < kept; i++) {
            model[to + i].value = old[i].value;
        }
    }
}

static void do_query(int first, int count)
{
    bool mapped = all_mapped(first, count, true);
    unsigned char vector[PAGES + 1];

    memset(vector, 0xfe, sizeof(vector));
    if (!msync(arena[first], count * PAGE, MS_SYNC) != mapped ||
        !mincore(arena[first], count * PAGE, vector) != mapped) {
        fail("msync or mincore is wrong about a hole", first);
    }
    if (mapped && (vector[count - 1] > 1 || vector[count] != 0xfe)) {
        fail("mincore's vector has the wrong length", first);
    }
}

static void make_files(void)
{
    private_fd = memfd_create("private", 0);
    shared_fd = memfd_create("shared", 0);
    for (int i = 0; i < FILE_PAGES; i++) {
        long page[WORDS] = { [0] = 1000 + i, [WORDS - 1] = 1000 + i };

        shared_values[i] = page[0];
        if (write(private_fd, page, PAGE) < 0 ||
            write(shared_fd, page, PAGE) < 0) {
            fail(strerror(errno), i);
        }
    }
}

int main(int argc, char **argv)
{
#define CALL(name) { #name, do_##name }
    static const struct {
        const char *name;
        void (*call)(int first, int count);
    } calls[] = {
        CALL(map), CALL(map), CALL(unmap), CALL(protect), CALL(write),
        CALL(write), CALL(run), CALL(discard), CALL(fork), CALL(remap),
        CALL(remap), CALL(query), CALL(remove),
    };

    setbuf(stdout, NULL);
    srandom(atoi(argv[1]));
    with_shared = !strcmp(argv[3], "shared");
    make_files();
    for (step = 0; step < atoi(argv[2]); step++) {
        int count = 1 + below(below(4) ? 6 : 40), first = below(PAGES - count);
        int which = below(sizeof(calls) / sizeof(calls[0]));

        snprintf(last_call, sizeof(last_call), "%s of %d pages from %d",
                 calls[which].name, count, first);
        calls[which].call(first, count);
        check(false);
    }
    puts(refused < step / 4 ? "done" : "too many calls were refused");
    return 0;
}
