/*
 * The shared objects in the host's half of the process
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <sys/mman.h>
#include "lid/object/host-object.h"

LidHostObject *lid_host_objects;
bool lid_host_is_visible;

LidHostObject *lid_host_object_at(uintptr_t pc)
{
    LidHostObject *object = g_atomic_pointer_get(&lid_host_objects);

    while (object && !(pc >= object->text_start && pc < object->text_end)) {
        object = object->next;
    }
    return object;
}

LidHostObject *lid_host_object_new(void)
{
    LidHostObject *object = lid_host_objects;

    while (object && object->path) {
        object = object->next;
    }
    if (!object) {
        object = g_new0(LidHostObject, 1);
        object->next = lid_host_objects;
        g_atomic_pointer_set(&lid_host_objects, object);
    }
    return object;
}

static void set_relro(const LidHostObject *object, int protection)
{
    const LidElfInfo *info = lid_elf_info(object->elf);
    uintptr_t mask = -lid_emulator.page_size;
    uintptr_t start = (object->bias + info->relro_start) & mask;
    uintptr_t end = (object->bias + info->relro_end) & mask;

    if (start < end && mprotect((void *)start, end - start, protection)) {
        lid_fatal("cannot change %s: %s", object->path, g_strerror(errno));
    }
}

void lid_host_unprotect(const LidHostObject *object)
{
    set_relro(object, PROT_READ | PROT_WRITE);
}

void lid_host_protect(const LidHostObject *object)
{
    set_relro(object, PROT_READ);
}
