/*
 * A native library's dlopen: the host's modules or the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <stdlib.h>
#include "lid/bind/host-loading.h"
#include "lid/bind/replacements.h"
#include "lid/call/call.h"

static __thread bool guest_has_error;

/* Whether @path is in a subdirectory beside one of the native libraries. */
static bool is_beside_library(const char *path)
{
    LID_LOCK_GUARD();
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(real ?: path);
    g_autofree char *grandparent = g_path_get_dirname(parent);

    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        g_autofree char *library = each->elf ? realpath(each->path, NULL) :
                                               NULL;
        g_autofree char *directory = g_path_get_dirname(library ?: "");

        if (library && !strcmp(directory, grandparent)) {
            return true;
        }
    }
    return false;
}

/* Where the machines are the same, only its place tells whose a file is. */
static bool is_host_module(const char *path)
{
    g_autoptr(LidElf) elf = strchr(path, '/') ? lid_elf_open(path) : NULL;

    return elf && lid_elf_info(elf)->machine == lid_host_abi.machine &&
           (lid_emulator.guest_abi != &lid_host_abi || is_beside_library(path));
}

static bool names_directory(const LidElf *elf, const char *path, size_t length)
{
    g_autofree char *directory = g_strndup(path, length);
    size_t size;
    const void *bytes = g_bytes_get_data(lid_elf_bytes(elf), &size);

    return memmem(bytes, size, directory, length + 1);
}

static char *beside(const LidHostObject *object, const char *tail)
{
    g_autofree char *directory = g_path_get_dirname(object->path);

    return g_strconcat(directory, tail, NULL);
}

/* A library in a bundle or a store still names the directory that it left. */
static char *find_moved_module(const char *path)
{
    LID_LOCK_GUARD();
    const LidModule *caller = lid_current_module();
    const char *name = strrchr(path, '/');
    const char *tail = name ? memrchr(path, '/', name - path) : NULL;
    LidHostObject *found = NULL;

    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        g_autofree char *moved = tail && each->elf ? beside(each, tail) : NULL;

        /* Of several copies of the library, the caller's has the say. */
        if (moved && (!found || (caller && each->module &&
                                 !strcmp(each->module->directory,
                                         caller->directory))) &&
            g_file_test(moved, G_FILE_TEST_EXISTS) &&
            names_directory(each->elf, path, name - path)) {
            found = each;
        }
    }
    return found ? beside(found, tail) : NULL;
}

/* Where the guest's copy would have looked for the module at @path, or NULL. */
static char *guests_module(const char *path)
{
    LID_LOCK_GUARD();
    const LidBridges *bridges = lid_module_bridges(lid_current_module());
    GPtrArray *pairs = bridges ? bridges->module_dirs : NULL;

    for (guint i = 0; pairs && i < pairs->len; i += 2) {
        size_t length = strlen(pairs->pdata[i]);

        if (!strncmp(path, pairs->pdata[i], length) && path[length] == '/') {
            return g_strconcat(pairs->pdata[i + 1], path + length, NULL);
        }
    }
    return NULL;
}

static void *wrap_dlopen(const char *path, int flags)
{
    g_autofree char *moved = path ? find_moved_module(path) : NULL;
    g_autofree char *guests = path ? guests_module(path) : NULL;

    path = moved ?: path;
    /* The host's module only stands in for one that the guest has. */
    if (guests && !(g_file_test(path, G_FILE_TEST_EXISTS) &&
                    g_file_test(lid_emulator.translate_path(guests),
                                G_FILE_TEST_EXISTS))) {
        guest_has_error = true;
        path = guests;
    } else {
        guest_has_error = path && lid_thread.current && !is_host_module(path);
    }
    return guest_has_error ?
           (void *)lid_call_guest_libc("dlopen", (uintptr_t)path, flags) :
           lid_host_dlopen(path, flags);
}

static bool is_guest_handle(void *handle)
{
    guest_has_error = lid_emulator.owns(handle);
    return guest_has_error;
}

static void *wrap_dlsym(void *handle, const char *name)
{
    return is_guest_handle(handle) ?
           (void *)lid_call_guest_libc("dlsym", (uintptr_t)handle,
                                       (uintptr_t)name) :
           dlsym(handle, name);
}

static int wrap_dlclose(void *handle)
{
    return is_guest_handle(handle) ?
           (int)lid_call_guest_libc("dlclose", (uintptr_t)handle) :
           lid_host_dlclose(handle);
}

static char *wrap_dlerror(void)
{
    return guest_has_error ? (char *)lid_call_guest_libc("dlerror", 0) :
                             dlerror();
}

const LidImport lid_loader_imports[] = {
    LID_WRAP("dlopen", wrap_dlopen),
    LID_WRAP("dlsym", wrap_dlsym),
    LID_WRAP("dlclose", wrap_dlclose),
    LID_WRAP("dlerror", wrap_dlerror),
    LID_OWNER("dlvsym", 0), LID_OWNER("dlinfo", 0), LID_OWNER("dladdr", 0),
    { NULL }
};
