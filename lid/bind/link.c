/*
 * Rewriting a host library's imports, so that it sees the guest's world
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/bind/link.h"
#include "lid/bind/replacements.h"
#include "lid/call/mirror.h"
#include "lid/call/pointer.h"
#include "lid/object/interpose.h"

typedef struct Undo {
    uintptr_t *slot, value;
} Undo;

void (*lid_link_observer)(LidHostObject *object);

static uintptr_t *slot_of(const LidHostObject *object,
                          const LidElfImport *import)
{
    return (uintptr_t *)(object->bias + import->slot);
}

void lid_link_libc(LidHostObject *object)
{
    LidElfImport import;
    size_t cursor = 0;

    lid_host_unprotect(object);
    while (lid_elf_next_import(object->elf, &cursor, &import)) {
        void *replacement = import.is_defined ? NULL :
            lid_libc_function(&import, object->own_threads);

        if (replacement && *slot_of(object, &import)) {
            *slot_of(object, &import) = (uintptr_t)replacement;
        }
    }
    lid_host_protect(object);
    if (lid_link_observer) {
        lid_link_observer(object);
    }
}

/* Only the program can have moved a variable, by a copy relocation. */
static uintptr_t guest_variable(const LidModule *module, const char *name)
{
    const LidModule *owners[] = { lid_modules()->pdata[0], module };
    LidElfSymbol symbol;

    for (size_t i = 0; i < G_N_ELEMENTS(owners); i++) {
        if (lid_elf_find(owners[i]->elf, name, &symbol)) {
            return owners[i]->bias + symbol.address;
        }
    }
    return 0;
}

/* Returns what the host should use for one of the library's own symbols. */
static uintptr_t guest_definition(const LidModule *module, const char *name)
{
    const LidFile *file = module->description->file;
    const LidSymbol *symbol =
        lid_file_find(file, module->description->library, name, NULL);
    uintptr_t slot;

    if (!symbol) {
        return 0;
    }
    if (symbol->flags & LID_SYMBOL_VARIABLE) {
        return symbol->flags & (LID_SYMBOL_GUEST | LID_SYMBOL_MIRROR) ? 0 :
               guest_variable(module, name);
    }
    slot = symbol->stub == LID_NONE ? 0 : lid_interposed_slot(module, name);
    if (!slot) {
        return 0;
    }
    lid_log("%s calls %s through the guest, which may interpose it",
            lid_soname(module->description), name);
    return (uintptr_t)lid_pointer_through_slot(slot,
                                               lid_plan(file, symbol->stub));
}

static void link_object(LidHostObject *object)
{
    LidElfImport import;
    size_t cursor = 0;

    if (!object->undo) {
        object->undo = g_array_new(false, false, sizeof(Undo));
    }
    lid_host_unprotect(object);
    while (lid_elf_next_import(object->elf, &cursor, &import)) {
        Undo undo = { slot_of(object, &import), *slot_of(object, &import) };
        uintptr_t address = lid_libc_variable(import.name) ?:
            guest_definition(object->module, import.name);

        if (address) {
            g_array_append_val(object->undo, undo);
            *undo.slot = address + import.addend;
        }
    }
    lid_host_protect(object);
    object->linked = true;
}

static void add_mirrors(LidModule *module)
{
    GArray *matches = module->verdict->matches;

    for (guint i = 0; i < matches->len; i++) {
        LidMatch *match = &g_array_index(matches, LidMatch, i);

        if (match->symbol->flags & LID_SYMBOL_MIRROR) {
            lid_mirror_add(module, match,
                           guest_variable(module, match->export.name));
        }
    }
}

void lid_module_link(LidModule *module)
{
    if (!module->has_run) {
        add_mirrors(module);
    }
    module->finish_binding = NULL;
    module->has_run = true;
    for (LidHostObject *each = lid_host_objects; each; each = each->next) {
        if (each->module == module && !each->linked) {
            link_object(each);
        }
    }
}

void lid_link_undo(LidHostObject *object)
{
    if (object->undo) {
        lid_host_unprotect(object);
        for (guint i = object->undo->len; i-- > 0;) {
            Undo *undo = &g_array_index(object->undo, Undo, i);

            *undo->slot = undo->value;
        }
        lid_host_protect(object);
        g_array_set_size(object->undo, 0);
    }
    object->linked = false;
}
