/*
 * Replaces a library's text with the same bytes, and then really unloads it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include "scenario.h"

enum { RX = PROT_READ | PROT_EXEC, PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS };

static const char *path;
static char *text;
static size_t size;
static off_t offset;

static int find_text(struct dl_phdr_info *info, size_t unused, void *nothing)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];

        if (!strcmp(info->dlpi_name, path) && segment->p_type == PT_LOAD &&
            (segment->p_flags & PF_X)) {
            text = (char *)info->dlpi_addr + segment->p_vaddr;
            size = (segment->p_memsz + 4095) & -4096;
            offset = segment->p_offset;
        }
    }
    return 0;
}

static void map_file(void)
{
    int fd = open(path, O_RDONLY);

    CHECK(mmap(text, size, RX, MAP_PRIVATE | MAP_FIXED, fd, offset) == text);
    close(fd);
}

static void unmap_then_map_file(void)
{
    CHECK(!munmap(text, size));
    map_file();
}

static char *copy_text(void)
{
    return memcpy(mmap(NULL, size, PROT_READ | PROT_WRITE, PRIVATE, -1, 0),
                  text, size);
}

static void move(char *from, char *to)
{
    CHECK(mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to);
}

static void move_copy_in(void)
{
    char *copy = copy_text();

    CHECK(!mprotect(copy, size, RX));
    move(copy, text);
}

static void move_away_and_back(void)
{
    char *elsewhere = copy_text();

    move(text, elsewhere);
    move(elsewhere, text);
}

static void unmap_then_fill(void)
{
    char *copy = copy_text();

    CHECK(!munmap(text, size));
    CHECK(mmap(text, size, PROT_WRITE, PRIVATE | MAP_FIXED, -1, 0) == text);
    CHECK(!mprotect(memcpy(text, copy, size), size, RX));
}

int main(int argc, char **argv)
{
    static void (*const ways[])(void) = {
        map_file, unmap_then_map_file, move_copy_in, move_away_and_back,
        unmap_then_fill,
    };

    path = argv[1];
    for (int i = 0; i < 2 * COUNT(ways); i++) {
        void *library = dlopen(path, RTLD_NOW);
        long (*add)(long) = dlsym(library, "tally_add");

        CHECK(add(1) == 1);
        dl_iterate_phdr(find_text, NULL);
        CHECK(size > 4096);
        if (i % 2) {
            char *page = (char *)((uintptr_t)add & -4096);

            offset += page - text;
            text = page;
            size = 4096;
        }
        ways[i / 2]();
        CHECK(add(1) == 2);
        dlclose(library);
    }
    return 0;
}
