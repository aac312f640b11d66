/*
 * The guest's program and libraries, followed as they are mapped and unmapped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "linux-user/guest/machine.h"
#include "linux-user/object/guest-object.h"

GuestObjectList guest_objects = QTAILQ_HEAD_INITIALIZER(guest_objects);
static QTAILQ_HEAD(, GuestObjectObserver) observers =
    QTAILQ_HEAD_INITIALIZER(observers);

void guest_object_observe(GuestObjectObserver *observer)
{
    QTAILQ_INSERT_TAIL(&observers, observer, next);
}

static void object_added(GuestObject *object)
{
    GuestObjectObserver *observer;

    QTAILQ_FOREACH(observer, &observers, next) {
        observer->added(object);
    }
}

static void object_changed(GuestObject *object)
{
    GuestObjectObserver *observer;

    QTAILQ_FOREACH(observer, &observers, next) {
        if (observer->changed) {
            observer->changed(object);
        }
    }
}

static void object_removed(GuestObject *object)
{
    GuestObjectObserver *observer;

    QTAILQ_FOREACH_REVERSE(observer, &observers, next) {
        observer->removed(object);
    }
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

static bool has_text_in(const GuestObject *object, vaddr start, vaddr last)
{
    return start < object->text_end && object->text_start <= last;
}

static void note_change(GuestObject *object)
{
    if (!object->may_differ) {
        object->may_differ = true;
        object_changed(object);
    }
}

void guest_object_may_change(vaddr start, vaddr last)
{
    GuestObject *object;

    QTAILQ_FOREACH(object, &guest_objects, next) {
        if (has_text_in(object, start, last)) {
            note_change(object);
        }
    }
}

static void remove_object(GuestObject *object)
{
    object_removed(object);
    QTAILQ_REMOVE(&guest_objects, object, next);
    lid_elf_free(object->elf);
    g_free(object->path);
    g_free(object);
}

/* Whether any of @from to @to stays mapped when @start to @last goes. */
static bool remains(vaddr from, vaddr to, vaddr start, vaddr last)
{
    return (from < start &&
            !page_check_range_empty(from, MIN(to, start - 1))) ||
           (to > last && !page_check_range_empty(MAX(from, last + 1), to));
}

static bool survives(const GuestObject *object, vaddr start, vaddr last)
{
    return object->data &&
           (remains(object->data, object->data, start, last) ||
            remains(object->text_start, object->text_end - 1, start, last));
}

void guest_object_unmapping(vaddr start, vaddr length)
{
    vaddr last = start + TARGET_PAGE_ALIGN(length) - 1;
    GuestObject *object, *following;

    WITH_MMAP_LOCK_GUARD() {
        QTAILQ_FOREACH_SAFE(object, &guest_objects, next, following) {
            bool loses_text = has_text_in(object, start, last);
            bool loses_data = object->data && object->data >= start &&
                              object->data <= last;

            if ((loses_text || loses_data) && !survives(object, start, last)) {
                remove_object(object);
            } else if (loses_text) {
                note_change(object);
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

static void note_data(vaddr start, uint64_t offset)
{
    GuestObject *object = QTAILQ_LAST(&guest_objects);
    GArray *segments;

    if (!object || object->data) {
        return;
    }
    segments = lid_elf_info(object->elf)->segments;
    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);

        if (segment->writable && !segment->executable &&
            ((object->bias + segment->address) & TARGET_PAGE_MASK) == start &&
            (segment->offset & TARGET_PAGE_MASK) == offset) {
            object->data = start;
        }
    }
}

/* Returns false if @found is just a known object's text, mapped again. */
static bool make_room(const GuestObject *found)
{
    GuestObject *object, *following;

    QTAILQ_FOREACH_SAFE(object, &guest_objects, next, following) {
        if (!has_text_in(object, found->text_start, found->text_end - 1)) {
            continue;
        }
        if (object->bias == found->bias &&
            g_bytes_equal(lid_elf_bytes(object->elf),
                          lid_elf_bytes(found->elf))) {
            return false;
        }
        remove_object(object);
    }
    return true;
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
        if (!(flags & MAP_ANONYMOUS)) {
            note_data(start, offset);
        }
        if (is_later_segment(start, flags, fd, offset)) {
            return;
        }
        guest_object_unmapping(start, length);
        if (!(prot & PROT_EXEC) || (flags & MAP_ANONYMOUS) ||
            (flags & MAP_TYPE) != MAP_PRIVATE) {
            return;
        }
        found.elf = lid_elf_from_fd(fd);
        if (!found.elf ||
            lid_elf_info(found.elf)->machine != guest_machine->abi->machine ||
            !locate(&found, start, length, offset) || !make_room(&found)) {
            lid_elf_free(found.elf);
            return;
        }
        found.path = path_of(fd);
        object = g_memdup2(&found, sizeof(found));
        QTAILQ_INSERT_TAIL(&guest_objects, object, next);
        object_added(object);
        if (prot & PROT_WRITE) {
            note_change(object);
        }
    }
}
