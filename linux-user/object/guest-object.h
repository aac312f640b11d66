/*
 * The guest's program and libraries, followed as they are mapped and unmapped
 *
 * Everything here is protected by mmap_lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_OBJECT_GUEST_OBJECT_H
#define LINUX_USER_OBJECT_GUEST_OBJECT_H

#include "exec/vaddr.h"
#include "qemu/queue.h"
#include "lid/elf/elf.h"

typedef struct GuestObject {
    LidElf *elf;            /* the file, which stays mapped */
    char *path;             /* "" without /proc */
    vaddr bias;             /* added to the file's addresses */
    vaddr text_start, text_end;
    vaddr data;             /* a writable page that its loader mapped, or 0 */
    bool may_differ;        /* its text, from the file's */
    /* Differs whenever the object has other gates, IFUNCs' targets aside. */
    uint64_t gate_digest;
    struct LidModule *module;
    QTAILQ_ENTRY(GuestObject) next;
} GuestObject;

/* In the order of loading: the program first. */
typedef QTAILQ_HEAD(, GuestObject) GuestObjectList;
extern GuestObjectList guest_objects;

/* Observers hear of a new object in order, and of its end in reverse. */
typedef struct GuestObjectObserver {
    void (*added)(GuestObject *object);
    void (*changed)(GuestObject *object);   /* or NULL */
    void (*removed)(GuestObject *object);
    QTAILQ_ENTRY(GuestObjectObserver) next;
} GuestObjectObserver;

void guest_object_observe(GuestObjectObserver *observer);

/* An object appears when one of its executable segments is mapped whole. */
void guest_object_mapped(vaddr start, vaddr length, int prot, int flags,
                         int fd, off_t offset);

/*
 * It goes when both its text and its data have gone: programs replace the text
 * alone, to patch it or to put it in huge pages.
 */
void guest_object_unmapping(vaddr start, vaddr length);

/* The guest's memory in this range can now be written to. */
void guest_object_may_change(vaddr start, vaddr last);

GuestObject *guest_object_at(vaddr pc);

#endif
