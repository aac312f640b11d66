/*
 * Finding what replaces a function of the host's C library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include "lid/bind/replacements.h"
#include "lid/call/call.h"
#include "lid/call/closure.h"
#include "lid/call/marshal.h"
#include "lid/libc/outputs.h"
#include "lid/object/interpose.h"
#include "lid/object/module.h"

typedef struct Replacement {
    const LidImport *import;
    void *closure;
    void *host;
    uintptr_t guest;
    const char *outputs;
} Replacement;

static bool runs_in_guest(Replacement *replacement, LidRegs *regs)
{
    const LidImport *import = replacement->import;
    uint64_t *arg = &regs->gpr[import->arg];

    switch (import->kind) {
    case LID_IMPORT_PATH:
        *arg = (uintptr_t)lid_emulator.translate_path((char *)*arg);
        return false;
    case LID_IMPORT_WRAP:
    case LID_IMPORT_EMULATE:
    case LID_IMPORT_HOST:
        return false;
    case LID_IMPORT_STREAM:
        return lid_stream_for_call(arg);
    case LID_IMPORT_OWNER:
        return lid_emulator.owns((void *)*arg);
    default:
        return lid_thread.current;
    }
}

static void forward(const LidClosure *closure, LidRegs *regs)
{
    Replacement *replacement = closure->data;
    const LidImport *import = replacement->import;
    int saved_errno = errno;
    bool in_guest = runs_in_guest(replacement, regs);

    if (in_guest && !replacement->guest) {
        replacement->guest = lid_guest_symbol(import->name);
    }
    if (replacement->outputs && !(in_guest && replacement->guest)) {
        lid_outputs_allow(replacement->outputs, regs);
    }
    errno = saved_errno;
    regs->slots = import->is_variadic ? LID_STACK_WINDOW : 0;
    if (in_guest && replacement->guest) {
        if (import->is_variadic) {
            lid_marshal_untyped(LID_GUEST, replacement->guest, regs);
        } else {
            lid_call_guest(replacement->guest, regs, regs);
        }
    } else if (in_guest && import->kind != LID_IMPORT_GUEST) {
        lid_fatal("a native library needs %s, which the guest lacks",
                  import->name);
    } else {
        lid_host_invoke(replacement->host, regs, regs);
    }
}

static GHashTable *usual, *for_own_threads, *for_guest_heap, *for_cancel;

static GHashTable *add_imports(GHashTable *table, const LidImport *imports)
{
    table = table ?: g_hash_table_new(g_str_hash, g_str_equal);
    for (; imports->name; imports++) {
        Replacement replacement = { imports, .host = imports->wrapper };

        g_hash_table_insert(table, (char *)imports->name,
                            g_memdup2(&replacement, sizeof(replacement)));
    }
    return table;
}

static void add_outputs(const LidOutputs *outputs)
{
    static const LidImport plain = { .kind = LID_IMPORT_HOST };
    static const LidImport long_list = LID_VARIADIC(NULL, LID_IMPORT_HOST);

    for (; outputs->name; outputs++) {
        Replacement *found = g_hash_table_lookup(usual, outputs->name);
        Replacement *other = g_hash_table_lookup(for_cancel, outputs->name);

        if (!found) {
            found = g_new0(Replacement, 1);
            found->import = strlen(outputs->arguments) > LID_GUEST_GPRS ?
                            &long_list : &plain;
            g_hash_table_insert(usual, (char *)outputs->name, found);
        }
        found->outputs = outputs->arguments;
        if (other) {
            other->outputs = outputs->arguments;
        }
    }
}

static bool guest_may_cancel(void)
{
    GPtrArray *modules = lid_modules();

    for (guint i = 0; i < modules->len; i++) {
        LidModule *module = modules->pdata[i];

        if (!module->cannot_cancel &&
            lid_elf_needs(module->elf, "pthread_cancel")) {
            return true;
        }
        module->cannot_cancel = true;
    }
    return false;
}

static Replacement *find_replacement(const char *name, bool own_threads)
{
    Replacement *found;

    if (!usual) {
        usual = add_imports(NULL, lid_heap_imports);
        add_imports(usual, lid_loader_imports);
        add_imports(usual, lid_process_imports);
        add_imports(usual, lid_stdio_imports);
        add_imports(usual, lid_thread_imports);
        for_own_threads = add_imports(NULL, lid_own_thread_imports);
        for_guest_heap = add_imports(NULL, lid_guest_heap_imports);
        for_cancel = add_imports(NULL, lid_cancellable_imports);
        add_outputs(lid_outputs);
    }
    if (own_threads) {
        return g_hash_table_lookup(for_own_threads, name) ?:
               g_hash_table_lookup(usual, name);
    }
    found = g_hash_table_lookup(for_guest_heap, name);
    if (found) {
        return lid_libc_is_interposed("malloc") ? found : NULL;
    }
    found = g_hash_table_lookup(for_cancel, name);
    return found && guest_may_cancel() ? found :
           g_hash_table_lookup(usual, name);
}

/* The emulator itself may lie past the guest's addresses, unlike a closure. */
static bool may_stand_bare(const void *wrapper, const LidElfImport *import)
{
    return import->is_only_called ||
           (uintptr_t)wrapper < lid_emulator.guest_address_end;
}

void *lid_libc_function(const LidElfImport *import, bool own_threads)
{
    Replacement *found = find_replacement(import->name, own_threads);

    if (!found) {
        return NULL;
    }
    if (found->import->wrapper && may_stand_bare(found->host, import)) {
        return found->host;
    }
    found->host = found->host ?: dlsym(RTLD_DEFAULT, import->name);
    if (found->host && !found->closure) {
        found->closure = lid_closure_new(&(LidClosure) {
            .handler = forward, .data = found
        });
    }
    return found->closure;
}

/* Whether a library's calls of @name would reach the guest's own. */
static bool reaches_guest(const char *name)
{
    Replacement *found = find_replacement(name, false);

    return found && found->import->kind != LID_IMPORT_PATH &&
           found->import->kind != LID_IMPORT_HOST &&
           found->import->kind != LID_IMPORT_EMULATE;
}

bool lid_libc_avoids_host(const char *name)
{
    Replacement *found = usual ? g_hash_table_lookup(usual, name) : NULL;

    return found && found->import->kind != LID_IMPORT_PATH &&
           found->import->kind != LID_IMPORT_HOST;
}

/* Whoever defines these, they give the same results. */
static bool is_string_routine(const char *name)
{
    return g_str_has_prefix(name, "mem") || g_str_has_prefix(name, "str");
}

const char *lid_missed_interposer(const LidElf *elf)
{
    LidElfImport import;
    size_t cursor = 0;

    while (lid_elf_next_import(elf, &cursor, &import)) {
        if (!import.is_defined && lid_libc_is_interposed(import.name) &&
            !is_string_routine(import.name) &&
            !reaches_guest(import.name) &&
            dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), import.name)) {
            return import.name;
        }
    }
    return NULL;
}

uintptr_t lid_libc_variable(const char *name)
{
    static const char *const shared[] = {
        "stdin", "stdout", "stderr", "environ", "__environ",
        "tzname", "timezone", "daylight", "__tzname", "__timezone",
        "__daylight", "program_invocation_name",
        "program_invocation_short_name", "__progname", NULL,
    };

    return g_strv_contains(shared, name) ? lid_guest_symbol(name) : 0;
}
