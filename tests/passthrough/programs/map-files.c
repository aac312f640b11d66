/*
 * Maps files as a dynamic loader would, without trusting what is in them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/mman.h>
#include "scenario.h"

enum { PAGE = 4096, SPAN = 8 * PAGE };

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        int fd = open(argv[i], O_RDONLY);
        char *base = mmap(NULL, SPAN, PROT_READ, MAP_PRIVATE, fd, 0);

        CHECK(base != MAP_FAILED);
        CHECK(mmap(base + PAGE, PAGE, PROT_READ | PROT_EXEC,
                   MAP_PRIVATE | MAP_FIXED, fd, PAGE) != MAP_FAILED);
        close(fd);
        munmap(base, SPAN);
    }
    SHOW(argc);
    return 0;
}
