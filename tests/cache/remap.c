/*
 * Maps and unmaps a page many times, then prints the number of threads and how
 * much the process grew.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static long status_field(const char *name)
{
    FILE *file = fopen("/proc/self/status", "r");
    char line[256];
    long value = -1;

    while (fgets(line, sizeof(line), file)) {
        if (!strncmp(line, name, strlen(name))) {
            sscanf(line + strlen(name), "%ld", &value);
        }
    }
    fclose(file);
    return value;
}

int main(void)
{
    long before = status_field("VmData:");

    for (int i = 0; i < 100000; i++) {
        munmap(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
    }
    printf("%ld %ld\n", status_field("Threads:"),
           status_field("VmData:") - before);
    return 0;
}
