/*
 * Binding the guest's libraries to the host's copies
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/bind/bind.h"
#include "lid/bind/churn.h"
#include "lid/bind/host-loading.h"
#include "lid/bind/link.h"
#include "lid/bind/replacements.h"
#include "lid/call/mirror.h"
#include "lid/call/pointer.h"

static LidPolicy policy;
static GPtrArray *modules;
static const char *why_no_more;

void lid_bind_init(const LidPolicy *wanted)
{
    policy = *wanted;
    policy.judge.open = lid_host_open;
    policy.judge.close = lid_host_close;
    modules = lid_modules();
}

void lid_bind_no_more(const char *reason)
{
    why_no_more = reason;
}

static LidFunction *add_function(LidModule *module, uint64_t address)
{
    LidFunction *function = &module->functions[module->function_count++];

    function->guest = module->bias + address;
    function->module = module;
    function->usage = module->usage;
    return function;
}

static void run_destructors(LidFunction *function, LidRegs *regs)
{
    lid_host_run_destructors(function->module->verdict->handle);
}

/* Returns how many entries the array has, or 0 if only relocations tell. */
static size_t array_length(const LidElf *elf, uint64_t array, uint64_t size)
{
    size_t available;
    const uint8_t *entries = lid_elf_at(elf, array, &available);

    return entries && size <= available ? size / 8 : 0;
}

static void skip_functions(LidModule *module, uint64_t array, size_t length)
{
    size_t available;
    const uint8_t *entries = lid_elf_at(module->elf, array, &available);

    for (size_t i = 0; i < length; i++) {
        uint64_t address;

        memcpy(&address, entries + 8 * i, sizeof(address));
        if (address) {
            add_function(module, address)->path = LID_PATH_SKIP;
        }
    }
}

static bool is_gated(const LidMatch *match)
{
    const LidSymbol *symbol = match->symbol;

    return !(symbol->flags & (LID_SYMBOL_GUEST | LID_SYMBOL_VARIABLE)) &&
           !((symbol->flags & LID_SYMBOL_EXACT) && policy.inexact) &&
           match->export.kind != LID_ELF_VARIABLE;
}

static void add_functions(LidModule *module)
{
    const LidElfInfo *info = lid_elf_info(module->elf);
    GArray *matches = module->verdict->matches;
    size_t constructors = 0, destructors = 0;

    /* The host's copy has all the state, so the guest's is never set up. */
    if (module->description->library->flags & LID_LIBRARY_STATEFUL) {
        constructors = array_length(module->elf, info->init_array,
                                    info->init_array_size);
        destructors = array_length(module->elf, info->fini_array,
                                   info->fini_array_size);
    }
    module->functions = g_new0(LidFunction,
                               matches->len + constructors + destructors + 1);
    for (guint i = 0; i < matches->len; i++) {
        LidMatch *match = &g_array_index(matches, LidMatch, i);

        if (is_gated(match)) {
            add_function(module, match->export.address)->match = *match;
        }
    }
    skip_functions(module, info->init_array, constructors);
    skip_functions(module, info->fini_array, destructors);

    /* The guest calls this last, both at exit and in dlclose. */
    if (info->fini && lid_host_is_library(module->verdict->handle)) {
        LidFunction *finalizer = add_function(module, info->fini);

        finalizer->run = run_destructors;
        finalizer->path = LID_PATH_FULL;
    }
}

static bool is_renamed(const LidModule *module)
{
    return strcmp(lid_soname(module->description),
                  lid_host_soname(module->description));
}

/* Renamed libraries, as in a wheel, go with those in their own directory. */
static LidModule *find_sibling(const LidModule *module)
{
    for (guint i = 0; i < modules->len; i++) {
        LidModule *other = modules->pdata[i];

        if (other->description &&
            lid_same_group(module->description, other->description) &&
            (!(is_renamed(module) || is_renamed(other)) ||
             !strcmp(module->directory, other->directory))) {
            return other;
        }
    }
    return NULL;
}

/* Whether the host's copy, or one of its group, holds another copy's state. */
static bool is_taken(const LidModule *module, const LidVerdict *verdict,
                     const LidModule *sibling)
{
    if (module->description->library->flags & LID_LIBRARY_STATELESS) {
        return false;
    }
    for (guint i = 0; i < modules->len; i++) {
        LidModule *other = modules->pdata[i];

        if (other->verdict &&
            (other->verdict->handle == verdict->handle ||
             (!sibling && !verdict->fetched && !other->verdict->fetched &&
              lid_same_group(module->description, other->description)))) {
            return true;
        }
    }
    return false;
}

/* Whether @module is a second copy of a library that has been judged. */
static bool is_duplicate(const LidModule *module)
{
    for (guint i = 0; i < modules->len; i++) {
        if (((LidModule *)modules->pdata[i])->description ==
            module->description) {
            return true;
        }
    }
    return false;
}

static bool is_all_exact(const LidVerdict *verdict)
{
    for (guint i = 0; i < verdict->matches->len; i++) {
        if (is_gated(&g_array_index(verdict->matches, LidMatch, i))) {
            return false;
        }
    }
    return true;
}

/* Its sibling was not the file beside it. The gates stay, and do nothing. */
static void take_back(LidModule *module, const LidDescription *sibling,
                      const char *reason)
{
    for (size_t i = 0; i < module->function_count; i++) {
        module->functions[i].path = LID_PATH_GUEST;
    }
    module->finish_binding = NULL;
    module->usage->reason = g_strdup_printf("%s, of the same group: %s",
                                            lid_soname(sibling), reason);
    lid_log("%s is emulated after all", lid_soname(module->description));
    lid_host_disown(module);
    g_clear_pointer(&module->verdict, lid_verdict_free);
    lid_pointers_invalidate();
}

/* Returns why the library stays emulated, or NULL with a verdict stored. */
static char *decide(LidModule *module, const char *path)
{
    const LidDescription *description = module->description;
    LidModule *sibling = is_duplicate(module) ? NULL : find_sibling(module);
    g_autoptr(LidVerdict) verdict = NULL;
    const char *interposed;

    if (policy.unavailable) {
        return g_strdup(policy.unavailable);
    }
    if (why_no_more && !sibling) {
        return g_strdup(why_no_more);
    }
    if (lid_churn_load(description) && !sibling && !policy.strict) {
        return g_strdup("it is unloaded too soon, each time, to repay binding");
    }
    if (sibling && !sibling->verdict) {
        return g_strdup_printf("%s, of the same group, is emulated: %s",
                               lid_soname(sibling->description),
                               sibling->usage->reason);
    }
    policy.judge.program =
        modules->len ? ((LidModule *)modules->pdata[0])->elf : NULL;
    verdict = lid_verdict_new(&policy.judge, description, module->elf, path,
                              !sibling);
    if (!verdict->reason && is_taken(module, verdict, sibling)) {
        return g_strdup("the host's copy already serves another copy of it");
    }
    if (!verdict->reason && sibling &&
        !verdict->fetched != !sibling->verdict->fetched) {
        verdict->reason = g_strdup("only one of the two has been fetched");
    }
    if (verdict->reason && sibling && !sibling->has_run && !policy.strict) {
        take_back(sibling, description, verdict->reason);
    } else if (verdict->reason && sibling) {
        lid_fatal("%s must run natively, because %s already does, but %s. "
                  "Run the program without %s", path,
                  lid_soname(sibling->description), verdict->reason,
                  description->file->path);
    }
    if (verdict->reason) {
        return g_strdup(verdict->reason);
    }
    interposed = !sibling && lid_host_is_library(verdict->handle) ?
                 lid_missed_interposer(module->elf) : NULL;
    if (interposed) {
        return g_strdup_printf("the guest has its own %s, which the host's "
                               "copy would not call", interposed);
    }
    if (policy.inexact && verdict->matches->len && is_all_exact(verdict)) {
        return g_strdup(policy.inexact);
    }
    module->verdict = g_steal_pointer(&verdict);
    return NULL;
}

static void try_native(LidModule *module, const char *path)
{
    const char *soname = lid_soname(module->description);
    g_autofree char *reason = decide(module, path);

    module->usage = lid_usage(module->description, path, reason);
    if (reason && policy.strict) {
        lid_fatal("%s cannot run natively: %s", soname, reason);
    }
    if (reason) {
        lid_log("%s is emulated: %s", soname, reason);
        return;
    }
    module->finish_binding = lid_module_link;
    lid_host_adopt(module);
    add_functions(module);
    lid_pointers_invalidate();
    lid_churn_bound(module->description);
    lid_log("%s is native, with %zu gates from %s", soname,
            module->function_count, module->description->file->path);
    if (module->verdict->fetched) {
        lid_log("the host's %s is %s", soname, module->verdict->fetched);
    }
}

/* The guest may have used up its descriptors, or changed its root. */
static void note_unopened_lid(const char *soname, const char *path)
{
    const LidDescription *unopened =
        lid_catalog_find_unopened(policy.catalog, soname);
    const char *reason = "its LID can no longer be opened";

    if (unopened) {
        lid_usage(unopened, path, reason);
        lid_log("%s is emulated: %s", soname, reason);
    }
}

LidModule *lid_bind(const LidElf *elf, const char *path, uintptr_t bias)
{
    LidModule *module = g_new0(LidModule, 1);

    module->elf = elf;
    module->bias = bias;
    module->description = lid_catalog_find(policy.catalog,
                                           lid_library_name(elf, path));
    if (module->description) {
        module->directory = g_path_get_dirname(path);
        try_native(module, path);
    } else {
        note_unopened_lid(lid_library_name(elf, path), path);
    }
    g_ptr_array_add(modules, module);
    return module;
}

void lid_unbind(LidModule *module)
{
    g_ptr_array_remove(modules, module);
    if (module->description) {
        lid_churn_unload(module->description);
    }
    if (module->verdict) {
        lid_log("%s is unloaded", lid_soname(module->description));
        lid_mirrors_remove(module);
        lid_host_disown(module);
        lid_verdict_free(module->verdict);
        lid_pointers_invalidate();
    }
    g_clear_pointer(&module->by_host, g_hash_table_unref);
    g_free(module->directory);
    g_free(module->functions);
    g_free(module);
}
