/*
 * Listing the sonames in a compiled LID without mapping it
 *
 * A start with no cache goes through all the installed LIDs, and a mapping
 * costs several times as much as a read.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include "lid/format/peek.h"

#define HEAD_SIZE 1024

typedef union Head {
    LidHeader header;
    char bytes[HEAD_SIZE + 1];
} Head;

static const void *table_in(const Head *head, LidTableId id, uint32_t *count)
{
    LidTable table = id < lid_table_count(&head->header) ?
                     head->header.tables[id] : (LidTable) { };

    *count = table.count;
    return table.offset % 8 ||
           table.offset + table.count * lid_record_sizes[id] > HEAD_SIZE ?
           NULL : head->bytes + table.offset;
}

static const char *string_in(const Head *head, uint32_t offset)
{
    uint64_t start = (uint64_t)head->header.tables[LID_TABLE_STRINGS].offset +
                     offset;

    return start < HEAD_SIZE && start + strlen(head->bytes + start) < HEAD_SIZE
           ? head->bytes + start : NULL;
}

static bool read_head(const char *path, Head *head)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    ssize_t size = fd < 0 ? -1 : pread(fd, head, HEAD_SIZE, 0);
    const LidHeader *header = &head->header;

    if (fd >= 0) {
        close(fd);
    }
    return size > 0 && size == MIN(header->size, HEAD_SIZE) &&
           !memcmp(header->magic, LID_MAGIC, sizeof(header->magic)) &&
           header->format_version - 1 < LID_FORMAT_VERSION &&
           header->guest_machine == LID_GUEST_MACHINE;
}

bool lid_file_peek(const char *path,
                   void (*visit)(const char *soname, void *opaque),
                   void *opaque)
{
    const char *names[HEAD_SIZE / sizeof(LidAlias) * 2];
    uint32_t library_count, alias_count, count = 0;
    const LidLibrary *libraries;
    const LidAlias *aliases;
    Head head = { .bytes = "" };

    if (!read_head(path, &head)) {
        return false;
    }
    libraries = table_in(&head, LID_TABLE_LIBRARIES, &library_count);
    aliases = table_in(&head, LID_TABLE_ALIASES, &alias_count);
    if (!libraries || !aliases) {
        return false;
    }
    for (uint32_t i = 0; i < library_count + alias_count; i++) {
        LidAlias each = i < library_count ?
                        (LidAlias) { libraries[i].soname, i } :
                        aliases[i - library_count];

        names[count] = string_in(&head, each.soname);
        if (!names[count] || each.library >= library_count) {
            return false;
        }
        count += !(libraries[each.library].flags & LID_LIBRARY_OPT_IN);
    }
    for (uint32_t i = 0; i < count; i++) {
        visit(names[i], opaque);
    }
    return true;
}
