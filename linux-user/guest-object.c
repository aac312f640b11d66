/*
 * The guest's program and libraries, followed as they are mapped and unmapped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "elf.h"
#include "exec/page-protection.h"
#include "linux-user/guest-object.h"
#include "linux-user/passthrough.h"
#include "linux-user/tb-cache.h"

GuestObjectList guest_objects = QTAILQ_HEAD_INITIALIZER(guest_objects);

static void object_added(GuestObject *object)
{
    passthrough_object_added(object);
    tb_cache_object_added(object);
}

static void object_removed(GuestObject *object)
{
    tb_cache_object_removed(object);
    passthrough_object_removed(object);
}

GuestObject *guest_object_at(vaddr pc)
{
    GuestObject *object;

    QTAILQ_FOREACH(object, &guest_objects, next) {
        if (pc >= object->text_start && pc < object->text_end) {
            return object;
        }
    }
    return NULL;
}

void guest_object_unmapping(vaddr start, vaddr length)
{
    GuestObject *object, *following;

    WITH_MMAP_LOCK_GUARD() {
        QTAILQ_FOREACH_SAFE(object, &guest_objects, next, following) {
            if (start < object->text_end &&
                object->text_start < start + length) {
                object_removed(object);
                QTAILQ_REMOVE(&guest_objects, object, next);
                lid_elf_free(object->elf);
                g_free(object->path);
                g_free(object);
            }
        }
    }
}

/* Fills in where the object is, if the mapping holds an executable segment. */
static bool locate(GuestObject *object, vaddr start, vaddr length,
                   uint64_t offset)
{
    GArray *segments = lid_elf_info(object->elf)->segments;
    vaddr lowest = -1, highest = 0;
    bool found = false;

    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);

        if (!segment->executable) {
            continue;
        }
        lowest = MIN(lowest, segment->address);
        highest = MAX(highest, segment->address + segment->file_size);
        if (!found && (segment->offset & TARGET_PAGE_MASK) == offset &&
            segment->file_size <= length - (segment->offset - offset)) {
            object->bias = start + segment->offset - offset - segment->address;
            found = true;
        }
    }
    object->text_start = object->bias + lowest;
    object->text_end = object->bias + highest;
    return found && object->text_start < object->text_end;
}

/* Whether the loader is just mapping another segment of a known object. */
static bool is_later_segment(vaddr start, int flags, int fd, uint64_t offset)
{
    GuestObject *object = guest_object_at(start);
    GArray *segments;

    if (!object || (flags & MAP_ANONYMOUS) ||
        object != QTAILQ_LAST(&guest_objects)) {
        return false;
    }
    segments = lid_elf_info(object->elf)->segments;
    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);
        vaddr address = object->bias + segment->address;

        if (address > object->text_start &&
            (address & TARGET_PAGE_MASK) == start &&
            (segment->offset & TARGET_PAGE_MASK) == offset) {
            return true;
        }
    }
    return false;
}

static char *path_of(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

    return g_file_read_link(link, NULL) ?: g_strdup("");
}

void guest_object_mapped(vaddr start, vaddr length, int prot, int flags,
                         int fd, off_t offset)
{
    GuestObject found = { 0 }, *object;

    WITH_MMAP_LOCK_GUARD() {
        if (is_later_segment(start, flags, fd, offset)) {
            return;
        }
        guest_object_unmapping(start, length);
        if (!(prot & PROT_EXEC) || (flags & MAP_ANONYMOUS) ||
            (flags & MAP_TYPE) != MAP_PRIVATE) {
            return;
        }
        found.elf = lid_elf_from_fd(fd);
        if (!found.elf || lid_elf_info(found.elf)->machine != EM_X86_64 ||
            !locate(&found, start, length, offset)) {
            lid_elf_free(found.elf);
            return;
        }
        found.path = path_of(fd);
        object = g_memdup2(&found, sizeof(found));
        QTAILQ_INSERT_TAIL(&guest_objects, object, next);
        object_added(object);
    }
}
