/*
 * What native libraries get in place of the host C library's functions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include "lid/call.h"
#include "lid/closure.h"
#include "lid/libc/imports.h"
#include "lid/marshal.h"
#include "lid/module.h"

typedef struct Replacement {
    const LidImport *import;
    void *code;
    void *host;
    uintptr_t guest;
} Replacement;

static bool runs_in_guest(Replacement *replacement, LidRegs *regs)
{
    const LidImport *import = replacement->import;
    uint64_t *arg = &regs->gpr[import->arg];

    switch (import->kind) {
    case LID_IMPORT_PATH:
        *arg = (uintptr_t)lid_emulator.translate_path((char *)*arg);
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
    int saved_errno = errno;
    bool in_guest = runs_in_guest(replacement, regs);

    if (in_guest && !replacement->guest) {
        replacement->guest = lid_guest_symbol(replacement->import->name);
    }
    errno = saved_errno;
    if (in_guest && replacement->guest) {
        lid_marshal_untyped(LID_GUEST, replacement->guest, regs);
    } else if (in_guest && replacement->import->kind != LID_IMPORT_GUEST) {
        lid_fatal("a native library needs %s, which the guest lacks",
                  replacement->import->name);
    } else {
        regs->slots = replacement->import->kind == LID_IMPORT_PATH ? 0 :
                      LID_STACK_WINDOW;
        lid_host_invoke(replacement->host, regs, regs);
    }
}

static void add_imports(GHashTable *table, const LidImport *imports)
{
    for (; imports->name; imports++) {
        Replacement replacement = { imports, imports->wrapper };

        g_hash_table_insert(table, (char *)imports->name,
                            g_memdup2(&replacement, sizeof(replacement)));
    }
}

void *lid_libc_function(const char *name, bool own_threads)
{
    static GHashTable *usual, *for_own_threads;
    Replacement *found = NULL;

    if (!usual) {
        usual = g_hash_table_new(g_str_hash, g_str_equal);
        add_imports(usual, lid_stdio_imports);
        add_imports(usual, lid_thread_imports);
        add_imports(usual, lid_process_imports);
        add_imports(usual, lid_loader_imports);
        for_own_threads = g_hash_table_new(g_str_hash, g_str_equal);
        add_imports(for_own_threads, lid_own_thread_imports);
    }
    if (own_threads) {
        found = g_hash_table_lookup(for_own_threads, name);
    }
    found = found ?: g_hash_table_lookup(usual, name);
    if (found && !found->code) {
        found->host = dlsym(RTLD_DEFAULT, name);
        found->code = !found->host ? NULL : lid_closure_new(&(LidClosure) {
            .handler = forward, .data = found
        });
    }
    return found ? found->code : NULL;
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
