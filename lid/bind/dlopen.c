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

/* A library that was moved, as into a bundle, still names its old directory. */
static char *find_moved_module(const char *path)
{
    LID_LOCK_GUARD();
    const char *name = strrchr(path, '/');
    const char *tail = name ? memrchr(path, '/', name - path) : NULL;

    if (!tail || g_file_test(path, G_FILE_TEST_EXISTS)) {
        return NULL;
    }
    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        g_autofree char *directory =
            each->elf ? g_path_get_dirname(each->path) : NULL;
        g_autofree char *moved = g_strconcat(directory ?: "", tail, NULL);

        if (directory && g_file_test(moved, G_FILE_TEST_EXISTS) &&
            names_directory(each->elf, path, name - path)) {
            return g_steal_pointer(&moved);
        }
    }
    return NULL;
}

static void *wrap_dlopen(const char *path, int flags)
{
    g_autofree char *moved = path ? find_moved_module(path) : NULL;

    path = moved ?: path;
    guest_has_error = path && lid_thread.current && !is_host_module(path);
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
