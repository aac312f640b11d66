/*
 * Modules: the guest's ELF objects, as the runtime knows them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/object/module.h"

GPtrArray *lid_modules(void)
{
    static GPtrArray *modules;

    if (!modules) {
        modules = g_ptr_array_new();
    }
    return modules;
}

uintptr_t lid_guest_symbol(const char *name)
{
    LID_LOCK_GUARD();
    GPtrArray *modules = lid_modules();
    LidElfSymbol symbol;

    for (guint i = 0; i < modules->len; i++) {
        LidModule *module = modules->pdata[i];

        if (lid_elf_find(module->elf, name, &symbol)) {
            return symbol.kind == LID_ELF_IFUNC ? 0 :
                   module->bias + symbol.address;
        }
    }
    return 0;
}

const LidBridges *lid_module_bridges(const LidModule *module)
{
    GPtrArray *modules = lid_modules();
    const LidBridges *found = NULL;

    for (guint i = 0; module && module->verdict && i < modules->len; i++) {
        const LidModule *each = modules->pdata[i];
        const LidBridges *bridges = each->verdict ? &each->verdict->bridges :
                                                    NULL;

        if (!bridges || !(bridges->variables || bridges->module_dirs)) {
            continue;
        }
        if (each == module) {
            return bridges;
        }
        if (lid_same_group(module->description, each->description) &&
            (!found || !strcmp(each->directory, module->directory))) {
            found = bridges;
        }
    }
    return found;
}
