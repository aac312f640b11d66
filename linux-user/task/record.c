/*
 * What one emulated process tells others about its guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/atomic.h"
#include "linux-user/guest/machine.h"
#include "linux-user/task/record.h"

/* The offset is these bits, and an address shifted up to a large page's. */
#define MARK_BITS UINT64_C(0x7c00000000000000)
#define MARK_TEXT " ---p 7"
#define MARK_SHIFT 10

QEMU_BUILD_BUG_ON(__alignof__(ProcessRecord) << MARK_SHIFT < 64 * 1024);

ProcessRecord own_record;

static GuestRange own_mark;

void record_mark_program(int fd)
{
    size_t size = qemu_real_host_page_size();
    void *page = mmap(NULL, size, PROT_NONE, MAP_PRIVATE, fd,
                      MARK_BITS | (uintptr_t)&own_record << MARK_SHIFT);

    if (page != MAP_FAILED) {
        own_mark = (GuestRange) { (uintptr_t)page, (uintptr_t)page + size };
    }
}

void record_set_ready(void)
{
    own_record.machine = guest_machine->abi->machine;
    qatomic_store_release(&own_record.size, sizeof(own_record));
}

GString *record_read_file(int fd)
{
    GString *text = fd < 0 ? NULL : g_string_new(NULL);
    char part[4096];
    ssize_t size;

    if (text) {
        while ((size = RETRY_ON_EINTR(read(fd, part, sizeof(part)))) > 0) {
            g_string_append_len(text, part, size);
        }
        close(fd);
    }
    return text;
}

static bool read_link(int directory, ProgramMark *mark)
{
    g_autofree char *link = g_strdup_printf("map_files/%" PRIx64 "-%" PRIx64,
                                            mark->range.start, mark->range.end);
    ssize_t length = readlinkat(directory, link, mark->path, PATH_MAX - 1);

    if (length > 0) {
        mark->path[length] = '\0';
    }
    return length > 0;
}

static bool parse_mark(const char *line, ProgramMark *mark)
{
    uint64_t offset;
    int name = 0;

    if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %*s %*s %n",
               &mark->range.start, &mark->range.end, &offset, &name) < 3 ||
        (offset & MARK_BITS) != MARK_BITS) {
        return false;
    }
    mark->record = (offset & ~MARK_BITS) >> MARK_SHIFT;
    snprintf(mark->path, PATH_MAX, "%.*s", (int)strcspn(line + name, "\n"),
             line + name);
    return true;
}

bool record_find_mark(int directory, ProgramMark *mark)
{
    g_autoptr(GString) maps =
        record_read_file(openat(directory, "maps", O_RDONLY | O_CLOEXEC));

    for (char *at = maps ? strstr(maps->str, MARK_TEXT) : NULL; at;
         at = strstr(at + 1, MARK_TEXT)) {
        char *before = memrchr(maps->str, '\n', at - maps->str);

        if (parse_mark(before ? before + 1 : maps->str, mark)) {
            /* Unlike the line, the link has no escapes. */
            read_link(directory, mark);
            return true;
        }
    }
    return false;
}

bool record_find_own_mark(int directory, ProgramMark *mark)
{
    mark->range = own_mark;
    mark->record = (uintptr_t)&own_record;
    return read_link(directory, mark);
}

bool record_open_at(int directory, RemoteRecord *remote)
{
    ProgramMark mark;

    if (!record_find_mark(directory, &mark)) {
        return false;
    }
    remote->address = mark.record;
    remote->memory = openat(directory, "mem", O_RDWR | O_CLOEXEC);
    return pread(remote->memory, &remote->copy, sizeof(remote->copy),
                 remote->address) == sizeof(remote->copy) &&
           remote->copy.size == sizeof(remote->copy);
}

bool record_open(pid_t pid, RemoteRecord *remote)
{
    g_autofree char *path = g_strdup_printf("/proc/%d", pid);
    int directory = open(path, O_PATH | O_CLOEXEC);
    bool is_open = directory >= 0 && record_open_at(directory, remote);

    if (directory >= 0) {
        close(directory);
    }
    return is_open;
}

void record_close(RemoteRecord *remote)
{
    if (remote->memory >= 0) {
        close(remote->memory);
    }
    remote->memory = -1;
}

bool record_store(const RemoteRecord *remote, const void *field, size_t size)
{
    size_t offset = (const char *)field - (const char *)&remote->copy;

    return pwrite(remote->memory, field, size,
                  remote->address + offset) == size;
}
