/*
 * Functions that the program, or what it preloads, defines in a library's place
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/object/interpose.h"

static bool is_libc(const LidModule *module, LidElfSymbol *start)
{
    return lid_elf_find(module->elf, "__libc_start_main", start);
}

bool lid_libc_is_interposed(const char *name)
{
    GPtrArray *modules = lid_modules();
    LidElfSymbol symbol;

    for (guint i = 0; i < modules->len; i++) {
        const LidModule *module = modules->pdata[i];

        if (is_libc(module, &symbol)) {
            /* musl is its own loader, so it is mapped before any preload. */
            if (symbol.version) {
                break;
            }
        } else if (lid_elf_find(module->elf, name, &symbol) &&
                   symbol.kind == LID_ELF_FUNCTION &&
                   !g_str_has_prefix(symbol.version ?: "", "GLIBC_")) {
            return true;
        }
    }
    return false;
}

static bool is_defined_earlier(const LidModule *module, const char *name)
{
    GPtrArray *modules = lid_modules();
    LidElfSymbol symbol;

    for (guint i = 0; i < modules->len && modules->pdata[i] != module; i++) {
        const LidModule *earlier = modules->pdata[i];

        if (!earlier->description &&
            lid_elf_find(earlier->elf, name, &symbol)) {
            return true;
        }
    }
    return false;
}

uintptr_t lid_interposed_slot(const LidModule *module, const char *name)
{
    LidElfImport import;
    size_t cursor = 0;

    if (is_defined_earlier(module, name)) {
        while (lid_elf_next_import(module->elf, &cursor, &import)) {
            if (!import.addend && !strcmp(import.name, name)) {
                return module->bias + import.slot;
            }
        }
    }
    return 0;
}
