/*
 * The guest's calls through pointers to host code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/call/closure.h"
#include "lid/call/host-function.h"
#include "lid/call/prepare.h"
#include "lid/object/host-object.h"

/* By host address. Those that no LID names are owned here. */
static GHashTable *unnamed;

static GHashTable *index_by_host(LidModule *module)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < module->function_count; i++) {
        LidFunction *function = &module->functions[i];

        if (function->match.export.kind == LID_ELF_FUNCTION &&
            lid_function_may_be_plain(function)) {
            g_hash_table_insert(table,
                                lid_verdict_resolve(module->verdict,
                                                    module->description->file,
                                                    &function->match),
                                function);
        }
    }
    return table;
}

static LidFunction *find_named(LidModule *module, uintptr_t address)
{
    LidFunction *function;

    if (!module->by_host) {
        module->by_host = index_by_host(module);
    }
    function = g_hash_table_lookup(module->by_host, (void *)address);
    return function && lid_function_is_plain(function) ? function : NULL;
}

LidFunction *lid_host_function(uintptr_t address, const LidPlan *plan)
{
    LidHostObject *object = lid_host_object_at(address);
    LidModule *module = object ? object->module : NULL;
    LidFunction *function;

    if (!lid_host_is_visible || !(object || lid_closure_at(address))) {
        return NULL;
    }
    function = module ? find_named(module, address) : NULL;
    if (function) {
        return function;
    }
    if (!unnamed) {
        unnamed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    function = g_hash_table_lookup(unnamed, (void *)address);
    if (!function) {
        function = g_new0(LidFunction, 1);
        function->host = (void *)address;
        function->plan = plan;
        function->usage = module ? module->usage : NULL;
        g_hash_table_insert(unnamed, function->host, function);
    }
    return function;
}

void lid_host_functions_forget(uintptr_t start, uintptr_t end)
{
    GHashTableIter iterator;
    void *address;

    if (unnamed) {
        g_hash_table_iter_init(&iterator, unnamed);
        while (g_hash_table_iter_next(&iterator, &address, NULL)) {
            if ((uintptr_t)address - start < end - start) {
                g_hash_table_iter_remove(&iterator);
            }
        }
    }
}
