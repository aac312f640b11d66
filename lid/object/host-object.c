/*
 * The shared objects in the host's half of the process
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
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

/* The C library loads modules of its own, which have no record at first. */
static bool is_in_no_file(uintptr_t pc)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    struct dl_find_object found;

    return _dl_find_object((void *)pc, &found);
#else
    return false;
#endif
}

bool lid_is_library_code(const LidFunction *function, uintptr_t pc)
{
    const LidHostObject *object = lid_host_object_at(pc);
    const LidModule *module = function->module;

    if (!object) {
        return is_in_no_file(pc);
    }
    /* The library may be one that the emulator is linked to. */
    return object->elf ||
           (module && object == lid_host_object_at((uintptr_t)function->host) &&
            (module->description->library->flags & LID_LIBRARY_STATEFUL));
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
