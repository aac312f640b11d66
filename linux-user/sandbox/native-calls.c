/*
 * Puts native libraries' system calls under the guest's seccomp filter
 *
 * Each function that they import from the host's C library, unless it is known
 * to make no system call, is pointed at the guest's. The filter then sees the
 * very calls that the guest's copy of the library would make.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <dlfcn.h>
#include "qemu/atomic.h"
#include "lid/bind/bind.h"
#include "lid/bind/link.h"
#include "lid/bind/replacements.h"
#include "lid/call/closure.h"
#include "linux-user/sandbox/libc-functions.h"
#include "linux-user/sandbox/native-calls.h"
#include "exec/page-protection.h"

static GHashTable *closures;    /* by name */

static bool is_libc_function(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    static void *known;

    known = known ?: dlsym(RTLD_DEFAULT, "getppid");
    return address && lid_host_object_at((uintptr_t)address) ==
                      lid_host_object_at((uintptr_t)known);
}

static bool may_call_kernel(const LidElfImport *import)
{
    return !import->is_defined && !libc_function_is_harmless(import->name) &&
           !lid_libc_avoids_host(import->name) &&
           is_libc_function(import->name);
}

static void *closure_for(const char *name)
{
    void *closure = g_hash_table_lookup(closures, name);

    if (!closure) {
        char *kept = g_strdup(name);

        closure = lid_closure_new(&(LidClosure) {
            .handler = libc_function_run, .data = libc_function_new(kept)
        });
        g_hash_table_insert(closures, kept, closure);
    }
    return closure;
}

static void redirect_imports(LidHostObject *object)
{
    LidElfImport import;
    size_t cursor = 0;

    lid_host_unprotect(object);
    while (lid_elf_next_import(object->elf, &cursor, &import)) {
        void **slot = (void **)(object->bias + import.slot);

        if (may_call_kernel(&import) && *slot) {
            qatomic_set(slot, closure_for(import.name));
        }
    }
    lid_host_protect(object);
}

static char *find_obstacle(const LidHostObject *object)
{
    LidElfImport import;
    size_t cursor = 0;

    if (object->own_threads) {
        return g_strdup_printf("%s runs natively on threads of its own",
                               object->path);
    }
    while (lid_elf_next_import(object->elf, &cursor, &import)) {
        if (may_call_kernel(&import) && libc_function_differs(import.name)) {
            return g_strdup_printf("%s runs natively and uses %s", object->path,
                                   import.name);
        }
    }
    return NULL;
}

/* The host's C library is the emulator's too, and cannot be redirected. */
static char *find_native_libc_function(void)
{
    GPtrArray *modules = lid_modules();

    for (guint i = 0; i < modules->len; i++) {
        const LidModule *module = modules->pdata[i];

        for (size_t j = 0; j < module->function_count; j++) {
            const LidMatch *match = &module->functions[j].match;

            if (match->symbol && is_libc_function(match->export.name) &&
                !libc_function_is_harmless(match->export.name)) {
                return g_strdup_printf("the C library's %s runs natively",
                                       match->export.name);
            }
        }
    }
    return NULL;
}

static char *confine(void)
{
    LidHostObject *object;
    char *obstacle = find_native_libc_function();

    for (object = lid_host_objects; object && !obstacle;
         object = object->next) {
        obstacle = object->elf ? find_obstacle(object) : NULL;
    }
    if (obstacle) {
        return obstacle;
    }
    closures = g_hash_table_new(g_str_hash, g_str_equal);
    for (object = lid_host_objects; object; object = object->next) {
        if (object->elf) {
            redirect_imports(object);
        }
    }
    /* The rest of a native group, and modules, must still be loaded. */
    lid_link_observer = redirect_imports;
    lid_bind_no_more("it was loaded under a seccomp filter");
    return NULL;
}

char *native_calls_confine(void)
{
    char *obstacle = NULL;

    WITH_MMAP_LOCK_GUARD() {
        obstacle = closures ? NULL : confine();
    }
    return obstacle;
}
