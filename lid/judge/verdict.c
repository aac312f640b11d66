/*
 * Whether the host's copy of a library can stand in for the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include "lid/abi/abi.h"
#include "lid/format/sonames.h"
#include "lid/judge/native-store.h"
#include "lid/judge/verdict.h"

#define DIGITS "0123456789"

const char *lid_library_name(const LidElf *elf, const char *path)
{
    const char *slash = strrchr(path, '/');

    return lid_elf_info(elf)->soname ?: slash ? slash + 1 : path;
}

bool lid_same_group(const LidDescription *a, const LidDescription *b)
{
    const char *group = lid_string(a->file, a->library->group);

    return a->library != b->library && *group &&
           !strcmp(group, lid_string(b->file, b->library->group));
}

/* What dlvsym would find in the usual case, several times faster. */
static void *own_function(const LidVerdict *verdict, const LidElfSymbol *wanted)
{
    LidElfSymbol symbol;

    return lid_elf_find(verdict->host, wanted->name, &symbol) &&
           symbol.kind == LID_ELF_FUNCTION &&
           !g_strcmp0(symbol.version, wanted->version) ?
           (void *)(verdict->host_bias + symbol.address) : NULL;
}

/* What the host had for a name when @version was released, or NULL. */
static void *as_of_version(const LidVerdict *verdict, const char *name,
                           const char *version)
{
    size_t prefix = strcspn(version, DIGITS), cursor = 0;
    const char *best = NULL;
    LidElfSymbol each;

    while (lid_elf_next_named(verdict->host, name, &cursor, &each)) {
        if (each.version && !strncmp(each.version, version, prefix) &&
            strverscmp(each.version, version) <= 0 &&
            (!best || strverscmp(each.version, best) > 0)) {
            best = each.version;
        }
    }
    return best ? dlvsym(verdict->handle, name, best) : NULL;
}

void *lid_verdict_resolve(const LidVerdict *verdict, const LidFile *file,
                          const LidMatch *match)
{
    const char *name = match->export.name, *version = match->export.version;
    const char *oldest;
    void *address;

    if (match->symbol->via) {
        return dlsym(verdict->handle, lid_string(file, match->symbol->via));
    }
    address = own_function(verdict, &match->export);
    if (address) {
        return address;
    }
    if (!version || !lid_elf_info(verdict->host)->versions->len) {
        return dlsym(verdict->handle, name);
    }
    address = dlvsym(verdict->handle, name, version);
    if (address) {
        return address;
    }
    /* A port starts at a later version, which holds all that came before. */
    if (lid_elf_info(verdict->guest)->machine !=
        lid_elf_info(verdict->host)->machine &&
        !g_strcmp0(version, lid_extreme_version(verdict->guest, version, -1))) {
        address = as_of_version(verdict, name, version);
    }
    oldest = lid_extreme_version(verdict->host, version, -1);
    return oldest && strverscmp(version, oldest) < 0 ?
           dlvsym(verdict->handle, name, oldest) : address;
}

/* Every export of a stateful library matters; of others, the described few. */
static GArray *match_exports(const LidDescription *description,
                             const LidElf *guest)
{
    const LidFile *file = description->file;
    const LidLibrary *library = description->library;
    GArray *matches = g_array_new(false, false, sizeof(LidMatch));
    size_t cursor = 0;
    LidMatch match;

    if (library->flags & LID_LIBRARY_STATEFUL) {
        while (lid_elf_next_export(guest, &cursor, &match.export)) {
            match.symbol = lid_file_find(file, library, match.export.name,
                                         match.export.version);
            if (match.symbol || lid_elf_is_public(&match.export)) {
                g_array_append_val(matches, match);
            }
        }
        return matches;
    }
    for (uint32_t i = 0; i < library->symbol_count; i++) {
        match.symbol = &file->symbols[library->first_symbol + i];
        cursor = 0;
        while (lid_elf_next_named(guest, lid_string(file, match.symbol->name),
                                  &cursor, &match.export)) {
            if (match.symbol == lid_file_find(file, library, match.export.name,
                                              match.export.version)) {
                g_array_append_val(matches, match);
            }
        }
    }
    return matches;
}

static char *check_version_function(const LidVerdict *verdict,
                                    const LidDescription *description,
                                    const LidElf *guest)
{
    const LidFile *file = description->file;
    const LidSymbol *symbol =
        &file->symbols[description->library->version_symbol];
    const char *name = lid_string(file, symbol->name);
    uint64_t (*function)(void) = dlsym(verdict->handle, name);
    uint64_t mask = UINT64_MAX, host;
    LidElfSymbol export;
    LidQuery query = { };
    const char *string;

    if (!function) {
        return g_strdup_printf("host lacks %s", name);
    }
    if (!lid_elf_find(guest, name, &export) ||
        !verdict->judge->evaluate(guest, export.address, &query)) {
        return g_strdup_printf("cannot tell the guest's version from %s", name);
    }
    string = lid_evaluated_string(guest, query.result);
    host = function();
    if (symbol->stub != LID_NONE) {
        const LidValue *result = lid_result(file, &file->stubs[symbol->stub]);

        if ((result->kind == LID_POINTER) != !!string) {
            return g_strdup_printf("the guest's %s is not as described", name);
        }
        mask >>= 64 - 8 * CLAMP(result->size, 1, 8);
    }
    if (string) {
        return host && strverscmp((char *)host, string) >= 0 ? NULL :
               g_strdup_printf("host version %s is older than the guest's %s",
                               (char *)host ?: "(none)", string);
    }
    return (host & mask) >= (query.result & mask) ? NULL :
           g_strdup_printf("host version %" G_GUINT64_FORMAT " is older than "
                           "the guest's %" G_GUINT64_FORMAT " (%s)",
                           host & mask, query.result & mask, name);
}

static char *check_symbol_versions(const LidElf *host, const LidElf *guest)
{
    GPtrArray *versions = lid_elf_info(guest)->versions;

    for (guint i = versions->len; i-- > 0;) {
        const char *version = versions->pdata[i];
        const char *newest = lid_extreme_version(host, version, 1);

        if (newest && strpbrk(version, DIGITS) &&
            strverscmp(version, newest) > 0) {
            return g_strdup_printf("host library is older than the guest's: "
                                   "it lacks version %s", version);
        }
    }
    return NULL;
}

static bool imports(const LidElf *elf, const char *name)
{
    LidElfImport import;
    size_t cursor = 0;

    while (lid_elf_next_import(elf, &cursor, &import)) {
        if (!strcmp(import.name, name)) {
            return true;
        }
    }
    return false;
}

static char *check_match(const LidVerdict *verdict, const LidFile *file,
                         const LidElf *guest, const LidMatch *match)
{
    const LidElfSymbol *export = &match->export;
    const char *at = export->version ? "@" : "";
    const char *version = export->version ?: "";

    if (!match->symbol) {
        return g_strdup_printf("the LID does not describe the guest's %s%s%s",
                               export->name, at, version);
    }
    if ((match->symbol->flags & LID_SYMBOL_VETO) && verdict->judge->program &&
        imports(verdict->judge->program, export->name)) {
        return g_strdup_printf("the program uses %s, which cannot run natively",
                               export->name);
    }
    if (match->symbol->flags & (LID_SYMBOL_GUEST | LID_SYMBOL_UNSUPPORTED)) {
        return NULL;
    }
    if (!lid_verdict_resolve(verdict, file, match)) {
        return g_strdup_printf("host lacks %s%s%s", export->name, at, version);
    }
    if (match->symbol->flags == LID_SYMBOL_VARIABLE &&
        !imports(verdict->host, export->name) && imports(guest, export->name)) {
        return g_strdup_printf("host library binds its variable %s internally",
                               export->name);
    }
    return NULL;
}

static char *open_host(LidVerdict *verdict, const LidDescription *description)
{
    const char *package =
        lid_string(description->file, description->library->package);
    const char *name = verdict->fetched ?: lid_host_soname(description);
    const LidJudge *judge = verdict->judge;
    g_autofree char *error = NULL;
    struct link_map *map;

    if (verdict->fetched) {
        package = "";
        dlopen(judge->newer_libc, RTLD_NOW | RTLD_GLOBAL);
    }
    if (judge->open) {
        verdict->handle = judge->open(description, name, &error);
    } else {
        verdict->handle = dlopen(name, RTLD_NOW);
        error = g_strdup(dlerror());
    }
    if (!verdict->handle) {
        return g_strdup_printf("host cannot load %s%s%s%s: %s", name,
                               *package ? " (package " : "", package,
                               *package ? ")" : "", error);
    }
    if (!dlinfo(verdict->handle, RTLD_DI_LINKMAP, &map)) {
        verdict->host = lid_elf_open(map->l_name);
        verdict->host_bias = map->l_addr;
    }
    return verdict->host ? NULL : g_strdup_printf("cannot read the host's %s",
                                                  name);
}

/* By either soname, the group, or the name of the LID. */
static bool is_accepted(const LidJudge *judge,
                        const LidDescription *description)
{
    const char *const *accepted = (const char *const *)judge->accepted;
    const LidFile *file = description->file;
    g_autofree char *stem = g_path_get_basename(file->path);

    if (strrchr(stem, '.')) {
        *strrchr(stem, '.') = '\0';
    }
    return accepted &&
           (g_strv_contains(accepted, lid_soname(description)) ||
            g_strv_contains(accepted, lid_host_soname(description)) ||
            g_strv_contains(accepted, stem) ||
            g_strv_contains(accepted,
                            lid_string(file, description->library->group)));
}

/* A fetched file has been renamed. In its package, it had the guest's name. */
static const char *host_path(const LidVerdict *verdict, const char *guest_path)
{
    struct link_map *map;

    return verdict->fetched ? guest_path :
           dlinfo(verdict->handle, RTLD_DI_LINKMAP, &map) ? NULL : map->l_name;
}

/* These are the differences that a user can accept. */
static char *check_build(LidVerdict *verdict, const LidDescription *description,
                         const LidElf *guest, const char *guest_path)
{
    LidBuild guests = { guest, guest_path, NULL, verdict->judge->evaluate };
    LidBuild hosts = { verdict->host, host_path(verdict, guest_path),
                       verdict->handle, .guest = guest };
    g_autofree char *difference =
        lid_compare_builds(description, &guests, &hosts, &verdict->bridges);
    char *reason = NULL;

    if (is_accepted(verdict->judge, description)) {
        return NULL;
    }
    if (description->library->version_symbol != LID_NONE) {
        reason = check_version_function(verdict, description, guest);
    }
    reason = reason ?: g_steal_pointer(&difference);
    return reason || lid_has_version_trait(description) ? reason :
           check_symbol_versions(verdict->host, guest);
}

static void drop_affected(LidVerdict *verdict)
{
    GPtrArray *names = verdict->bridges.guest_functions;

    for (guint i = verdict->matches->len; names && i-- > 0;) {
        LidMatch *match = &g_array_index(verdict->matches, LidMatch, i);

        if (g_ptr_array_find_with_equal_func(names, match->export.name,
                                             g_str_equal, NULL)) {
            g_array_remove_index(verdict->matches, i);
        }
    }
}

static void drop_emulated(LidVerdict *verdict)
{
    const LidAbi *abi = lid_abi_of(lid_elf_info(verdict->guest)->machine);

    for (guint i = verdict->matches->len;
         abi && abi->emulated_symbols && i-- > 0;) {
        LidMatch *match = &g_array_index(verdict->matches, LidMatch, i);

        if (match->symbol && match->symbol->flags & abi->emulated_symbols) {
            g_array_remove_index(verdict->matches, i);
        }
    }
}

static char *check_library(LidVerdict *verdict,
                           const LidDescription *description,
                           const LidElf *guest, const char *guest_path)
{
    char *reason = NULL;

    /* This comes first, because no other build on the host would mend it. */
    verdict->matches = match_exports(description, guest);
    drop_emulated(verdict);
    for (guint i = 0; !reason && i < verdict->matches->len; i++) {
        LidMatch *match = &g_array_index(verdict->matches, LidMatch, i);

        if (!match->symbol) {
            reason = check_match(verdict, description->file, guest, match);
        }
    }
    reason = reason ?: check_build(verdict, description, guest, guest_path);
    if (!is_accepted(verdict->judge, description)) {
        drop_affected(verdict);
    }
    if (!(description->library->flags & LID_LIBRARY_STATELESS)) {
        for (guint i = 0; !reason && i < verdict->matches->len; i++) {
            reason = check_match(verdict, description->file, guest,
                                 &g_array_index(verdict->matches, LidMatch, i));
        }
    }
    return reason;
}

char *lid_sibling_path(const LidDescription *description,
                       const char *guest_path, const LidLibrary *sibling)
{
    g_autofree char *directory = g_path_get_dirname(guest_path);
    const LidFile *file = description->file;
    g_autoptr(GDir) entries = NULL;
    const char *name;

    if (!strcmp(lid_soname(description), lid_host_soname(description))) {
        return g_build_filename(directory, lid_string(file, sibling->soname),
                                NULL);
    }
    entries = g_dir_open(directory, 0, NULL);
    while (entries && (name = g_dir_read_name(entries))) {
        if (lid_file_library(file, name) == sibling) {
            return g_build_filename(directory, name, NULL);
        }
    }
    return NULL;
}

static char *check_sibling(const LidVerdict *first, LidDescription *sibling,
                           const char *path)
{
    g_autoptr(LidElf) guest = path ? lid_elf_open(path) : NULL;
    g_autoptr(LidVerdict) verdict = NULL;

    if (!guest && first->fetched) {
        return NULL;
    }
    if (guest) {
        sibling->soname = lid_library_name(guest, path);
    }
    verdict = lid_verdict_new(first->judge, sibling, guest, path, false);
    if (!verdict->reason && !verdict->fetched != !first->fetched) {
        verdict->reason = g_strdup("only one of the two has been fetched");
    }
    return verdict->reason ?
           g_strdup_printf("%s, of the same group: %s", lid_soname(sibling),
                           verdict->reason) : NULL;
}

/* The guest may load a sibling much later, when it is too late to decide. */
static char *check_siblings(const LidVerdict *verdict,
                            const LidDescription *description,
                            const char *guest_path)
{
    LidFile *file = description->file;
    char *reason = NULL;

    for (uint32_t i = 0;
         !reason && i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        const LidLibrary *library = &file->libraries[i];
        LidDescription sibling = { file, library,
                                   lid_string(file, library->soname) };

        if (lid_same_group(description, &sibling)) {
            g_autofree char *path =
                lid_sibling_path(description, guest_path, library);

            reason = check_sibling(verdict, &sibling, path);
        }
    }
    return reason;
}

static void release_host(LidVerdict *verdict)
{
    g_clear_pointer(&verdict->host, lid_elf_free);
    g_clear_pointer(&verdict->matches, g_array_unref);
    lid_bridges_clear(&verdict->bridges);
    if (verdict->handle && verdict->judge->close) {
        verdict->judge->close(verdict->handle);
    } else if (verdict->handle) {
        dlclose(verdict->handle);
    }
    verdict->handle = NULL;
}

LidVerdict *lid_verdict_new(const LidJudge *judge,
                            const LidDescription *description,
                            const LidElf *guest, const char *guest_path,
                            bool whole_group)
{
    LidVerdict *verdict = g_new0(LidVerdict, 1);
    g_autofree char *refusal = NULL;
    g_autoptr(GError) error = NULL;

    verdict->judge = judge;
    verdict->guest = guest;
    if (!lid_file_verify(description->file, &error)) {
        verdict->reason = g_strdup(error->message);
        return verdict;
    }
    if (guest) {
        verdict->fetched = lid_store_find(judge->stores, guest,
                                          lid_soname(description), &refusal);
    }
    verdict->reason = open_host(verdict, description);
    if (!verdict->reason && guest) {
        verdict->reason = check_library(verdict, description, guest,
                                        guest_path);
    }
    if (!verdict->reason && whole_group) {
        verdict->reason = check_siblings(verdict, description, guest_path);
    }
    if (verdict->reason && refusal && !verdict->fetched) {
        g_autofree char *first = verdict->reason;

        verdict->reason = g_strconcat(first, "; ", refusal, NULL);
    }
    if (verdict->reason) {
        /* Its destructors would wait for threads that wait for our lock. */
        if (description->library->flags & LID_LIBRARY_OWN_THREADS) {
            verdict->handle = NULL;
        }
        release_host(verdict);
    }
    return verdict;
}

void lid_verdict_free(LidVerdict *verdict)
{
    if (verdict) {
        release_host(verdict);
        g_free(verdict->reason);
        g_free(verdict->fetched);
        g_free(verdict);
    }
}
