/*
 * Loading and unloading the host's libraries
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include "lid/bind/link.h"
#include "lid/bind/host-loading.h"
#include "lid/call/call.h"
#include "lid/call/host-function.h"
#include "lid/libc/fork.h"
#include "lid/libc/imports.h"

typedef struct Scan {
    bool new_are_libraries;
    bool own_threads;
    unsigned number;
} Scan;

static int note_object(struct dl_phdr_info *info, size_t size, void *opaque)
{
    uintptr_t start = UINTPTR_MAX, end = 0;
    const Scan *scan = opaque;
    LidHostObject *object;

    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];

        if (header->p_type == PT_LOAD && (header->p_flags & PF_X)) {
            start = MIN(start, info->dlpi_addr + header->p_vaddr);
            end = MAX(end, info->dlpi_addr + header->p_vaddr + header->p_memsz);
        }
    }
    if (!end) {
        return 0;
    }
    object = lid_host_object_at(start);
    if (!object) {
        object = lid_host_object_new();
        object->path = g_strdup(info->dlpi_name);
        object->bias = info->dlpi_addr;
        object->own_threads = scan->own_threads;
        object->linked = object->finalized = false;
        if (scan->new_are_libraries) {
            object->elf = lid_elf_open(object->path);
        }
        object->text_start = start;
        __atomic_store_n(&object->text_end, end, __ATOMIC_RELEASE);
        if (object->elf) {
            lid_host_is_visible = true;
            lid_link_libc(object);
        }
    }
    object->seen = scan->number;
    return 0;
}

static void forget_object(LidHostObject *object)
{
    uintptr_t end = object->text_end;

    object->text_end = 0;
    lid_emulator.forget_code(object->text_start, end);
    lid_host_functions_forget(object->text_start, end);
    g_clear_pointer(&object->elf, lid_elf_free);
    g_clear_pointer(&object->path, g_free);
    g_clear_pointer(&object->undo, g_array_unref);
    object->module = NULL;
}

/* What glibc loads for itself, such as NSS modules, is the emulator's own. */
static void scan_objects(bool new_are_libraries, bool own_threads)
{
    static unsigned scans;
    Scan scan = { new_are_libraries, own_threads, ++scans };

    dl_iterate_phdr(note_object, &scan);
    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        if (each->path && each->seen != scan.number) {
            forget_object(each);
        }
    }
}

/*
 * Constructors run before their imports are rewritten. They still get the
 * guest's environment, and threads that they start must take no signals.
 */
static void *open_as_guest(const char *path, int flags, bool own_threads)
{
    char **emulator_environment = environ;
    void *handle;
    sigset_t mask;

    scan_objects(false, false);
    lid_block_guest_signals(&mask);
    environ = lid_guest_environment();
    lid_capturing_fork_handlers = true;
    handle = dlopen(path, (flags & ~RTLD_LAZY) | RTLD_NOW);
    lid_capturing_fork_handlers = false;
    environ = emulator_environment;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    fflush(stdout);
    scan_objects(true, own_threads);
    return handle;
}

void *lid_host_open(const LidDescription *description, const char *name,
                    char **reason)
{
    void *handle = dlopen(name, RTLD_NOW | RTLD_NOLOAD);

    if (!handle) {
        handle = open_as_guest(name, RTLD_LOCAL, description->library->flags &
                                                 LID_LIBRARY_OWN_THREADS);
    }
    if (!handle) {
        *reason = g_strdup(dlerror());
    }
    return handle;
}

void lid_host_close(void *handle)
{
    lid_host_dlclose(handle);
}

static void adopt_orphans(LidModule *module)
{
    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        if (each->elf && !each->module) {
            each->module = module;
            module->finish_binding = lid_module_link;
        }
    }
}

void *lid_host_dlopen(const char *path, int flags)
{
    LID_LOCK_GUARD();
    void *handle = open_as_guest(path, flags, false);
    LidModule *module =
        lid_thread.current ? lid_thread.current->function->module : NULL;

    if (module) {
        adopt_orphans(module);
        lid_module_link(module);
    }
    return handle;
}

int lid_host_dlclose(void *handle)
{
    LID_LOCK_GUARD();
    LidCall *call = lid_thread.current;
    int result;

    /* Destructors must not stop the call while it holds locks. */
    lid_thread.current = NULL;
    result = dlclose(handle);
    lid_thread.current = call;
    scan_objects(false, false);
    return result;
}

static LidHostObject *library_of(void *handle, struct link_map **map)
{
    if (!dlinfo(handle, RTLD_DI_LINKMAP, map)) {
        for (LidHostObject *each = lid_host_objects; each; each = each->next) {
            if (each->elf && each->bias == (*map)->l_addr) {
                return each;
            }
        }
    }
    return NULL;
}

bool lid_host_is_library(void *handle)
{
    struct link_map *map;

    return library_of(handle, &map);
}

void lid_host_adopt(LidModule *module)
{
    struct link_map *map;
    LidHostObject *object = library_of(module->verdict->handle, &map);

    if (object) {
        /* It may have come in earlier, as another library's dependency. */
        object->module = module;
        object->linked = false;
        adopt_orphans(module);
    } else if (module->description->library->flags & LID_LIBRARY_STATEFUL) {
        /* The emulator is linked to it, so nothing has been loaded. */
        scan_objects(false, false);
        lid_host_is_visible = true;
    }
}

void lid_host_disown(LidModule *module)
{
    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        if (each->module == module) {
            lid_link_undo(each);
            each->module = NULL;
        }
    }
}

typedef void Destructor(void);

static void do_nothing(void)
{
}

/* Takes the destructors out of the library, so that they run only once. */
static GPtrArray *take_destructors(void *handle)
{
    LID_LOCK_GUARD();
    GPtrArray *destructors = g_ptr_array_new();
    struct link_map *map;
    LidHostObject *object = library_of(handle, &map);

    if (object && !object->finalized) {
        const LidElfInfo *info = lid_elf_info(object->elf);
        Destructor **array = (Destructor **)(object->bias + info->fini_array);

        object->finalized = true;
        lid_host_unprotect(object);
        for (size_t i = info->fini_array_size / sizeof(*array); i-- > 0;) {
            g_ptr_array_add(destructors, array[i]);
            array[i] = do_nothing;
        }
        lid_host_protect(object);
    }
    return destructors;
}

void lid_host_run_destructors(void *handle)
{
    g_autoptr(GPtrArray) destructors = take_destructors(handle);

    for (guint i = 0; i < destructors->len; i++) {
        ((Destructor *)destructors->pdata[i])();
    }
}
