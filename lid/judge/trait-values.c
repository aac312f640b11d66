/*
 * What one build of a library has for a trait
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include "lid/abi/abi.h"
#include "lid/judge/trait-values.h"

#define MAX_VALUES 1024
#define MAX_TEXT 4096
#define SEARCH_STEP (64 * 1024)

/* Both result registers. */
typedef struct Pair {
    uint64_t first, second;
} Pair;

typedef Pair HostFunction(uint64_t, void *, void *, void *, void *, void *);

const LidTerm *lid_trait_term(const LidFile *file, const LidTrait *trait,
                              LidTermKind kind)
{
    LID_FOREACH_TERM(term, file, trait) {
        if (term->kind == kind) {
            return term;
        }
    }
    return NULL;
}

const char *lid_evaluated_string(const LidElf *elf, uint64_t result)
{
    size_t size;
    const uint8_t *text = lid_elf_at(elf, result - LID_QUERY_BIAS, &size);

    return text && memchr(text, 0, size) ? (const char *)text : NULL;
}

const char *lid_extreme_version(const LidElf *elf, const char *version,
                                int sign)
{
    GPtrArray *versions = lid_elf_info(elf)->versions;
    size_t prefix = strcspn(version, "0123456789");
    const char *best = NULL;

    for (guint i = 0; i < versions->len; i++) {
        const char *each = versions->pdata[i];

        if (!strncmp(each, version, prefix) && g_ascii_isdigit(each[prefix]) &&
            (!best || strverscmp(each, best) * sign > 0)) {
            best = each;
        }
    }
    return best;
}

static bool ask(const LidBuild *build, const LidElfSymbol *symbol,
                LidQuery *query)
{
    uint64_t *out = query->outputs;
    HostFunction *function;

    if (!build->handle) {
        return symbol->kind == LID_ELF_FUNCTION &&
               build->evaluate(build->elf, symbol->address, query);
    }
    function = dlsym(build->handle, symbol->name);
    if (function) {
        Pair pair = function(query->has_argument ? query->argument :
                             (uintptr_t)out,
                             out + 1, out + 2, out + 3, out + 4, out + 5);

        query->result = pair.first;
        query->second_result = pair.second;
    }
    return function;
}

static uint64_t low_bytes(uint64_t word, unsigned count)
{
    return word & UINT64_MAX >> (64 - 8 * count);
}

/* Gives NULL in *@value for a null pointer. */
static bool call(const LidBuild *build, const LidElfSymbol *symbol,
                 const LidTerm *term, int64_t argument, char **value)
{
    LidQuery query = { argument, 0, term->kind != LID_TERM_OUTPUTS };
    GString *numbers;

    query.output_count = term->kind == LID_TERM_OUTPUTS ? term->number :
                         term->kind == LID_TERM_SETTING ? 2 : 0;
    *value = NULL;
    if (!ask(build, symbol, &query)) {
        return false;
    }
    if (term->kind == LID_TERM_NUMBER && term->number > 8) {
        *value = g_strdup_printf("{%" PRIu64 ", 0x%" PRIx64 "}", query.result,
                                 low_bytes(query.second_result,
                                           term->number - 8));
    } else if (term->kind == LID_TERM_NUMBER) {
        *value = g_strdup_printf("%" PRIu64,
                                 low_bytes(query.result, term->number));
    } else if (term->kind == LID_TERM_SETTING) {
        *value = g_strdup_printf("{%" PRId32 ", %" PRIu64 "}",
                                 (int32_t)query.result, query.outputs[1]);
    } else if (term->kind == LID_TERM_OUTPUTS) {
        numbers = g_string_new(NULL);
        for (unsigned i = 0; i < query.output_count; i++) {
            g_string_append_printf(numbers, "%s%" PRId32, i ? "." : "",
                                   (int32_t)query.outputs[i]);
        }
        *value = g_string_free(numbers, false);
    } else {
        *value = g_strdup(build->handle ? (const char *)query.result :
                          lid_evaluated_string(build->elf, query.result));
    }
    return *value || !query.result;
}

static bool add_calls(GPtrArray *values, const LidFile *file,
                      const LidTrait *trait, const LidTerm *term,
                      const LidBuild *build)
{
    const LidTerm *first = lid_trait_term(file, trait, LID_TERM_WITH);
    LidElfSymbol symbol;
    char *value = NULL;

    if (!lid_elf_find(build->elf, lid_string(file, term->text), &symbol)) {
        return true;
    }
    for (int i = 0; !first && i < MAX_VALUES; i++) {
        if (!call(build, &symbol, term, i, &value)) {
            return false;
        }
        if (value) {
            g_ptr_array_add(values, value);
        }
        if (!value || term->kind != LID_TERM_EACH) {
            return true;
        }
    }
    LID_FOREACH_TERM(with, file, trait) {
        if (with->kind != LID_TERM_WITH) {
            continue;
        }
        if (!call(build, &symbol, term, with->number, &value)) {
            return false;
        }
        if (value && (term->kind == LID_TERM_NUMBER ||
                      term->kind == LID_TERM_SETTING)) {
            g_ptr_array_add(values, g_strdup_printf("%s(%" PRId64 ") = %s",
                                                    symbol.name, with->number,
                                                    value));
            g_free(value);
        } else if (value) {
            g_ptr_array_add(values, value);
        }
    }
    return first;
}

static char *find_between(const char *start, const char *stop, const char *end,
                          const char *pattern)
{
    size_t plain = strcspn(pattern, "*?[\\");
    const char *limit = end - stop > plain ? stop + plain : end;

    for (; plain && (start = memmem(start, limit - start, pattern, plain));
         start++) {
        g_autofree char *text =
            g_strndup(start, strnlen(start, MIN(end - start, MAX_TEXT)));

        if (!fnmatch(pattern, text, 0)) {
            return g_steal_pointer(&text);
        }
    }
    return NULL;
}

/* Backwards, since constants follow the code, which may be tens of MB. */
static char *find_text(const LidElf *elf, const char *pattern)
{
    GArray *segments = lid_elf_info(elf)->segments;
    char *found = NULL;

    for (guint i = segments->len; !found && i-- > 0;) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);
        size_t size;
        const char *bytes = (char *)lid_elf_at(elf, segment->address, &size);

        for (size_t stop = segment->writable ? 0 : size; !found && stop;) {
            size_t start = stop - MIN(stop, SEARCH_STEP);

            found = find_between(bytes + start, bytes + stop, bytes + size,
                                 pattern);
            stop = start;
        }
    }
    return found;
}

/* Returns the library @soname if this build needs it, and it can be found. */
static LidElf *open_needed(const LidBuild *build, const char *soname)
{
    g_autofree char *directory = g_path_get_dirname(build->path ?: "");
    g_autofree char *beside = g_build_filename(directory, soname, NULL);
    struct link_map *map;
    LidElf *elf;
    void *handle;

    if (!g_ptr_array_find_with_equal_func(lid_elf_info(build->elf)->needed,
                                          soname, g_str_equal, NULL)) {
        return NULL;
    }
    if (!build->handle) {
        return lid_elf_open(beside);
    }
    handle = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) {
        return NULL;
    }
    elf = dlinfo(handle, RTLD_DI_LINKMAP, &map) ? NULL :
          lid_elf_open(map->l_name);
    dlclose(handle);
    return elf;
}

static char *file_version(const char *path)
{
    g_autofree char *real = path ? realpath(path, NULL) : NULL;

    return real && g_strrstr(strrchr(real, '/'), ".so.") ?
           g_strdup(g_strrstr(real, ".so.") + strlen(".so.")) : NULL;
}

static bool always_fuses(const LidElf *elf)
{
    const LidAbi *abi = lid_abi_of(lid_elf_info(elf)->machine);

    return abi && abi->always_fuses;
}

/* Whether a function has code for FMA. The guest's is asked, if it may not. */
static bool is_dispatched(const LidBuild *build, const char *name)
{
    LidElfSymbol symbol;

    return always_fuses(build->elf) ||
           (build->guest && !always_fuses(build->guest)) ||
           (lid_elf_find(build->elf, name, &symbol) &&
            symbol.kind == LID_ELF_IFUNC);
}

static char *read_value(const LidFile *file, const LidTrait *trait,
                        const LidTerm *term, const LidBuild *build)
{
    const LidTerm *from = lid_trait_term(file, trait, LID_TERM_FROM);
    const char *text = lid_string(file, term->text);
    g_autoptr(LidElf) needed = NULL;
    LidElfSymbol symbol;

    switch (term->kind) {
    case LID_TERM_TEXT:
        if (!from) {
            return find_text(build->elf, text);
        }
        needed = open_needed(build, lid_string(file, from->text));
        return needed ? find_text(needed, text) : NULL;
    case LID_TERM_EXPORTS:
        return lid_elf_find(build->elf, text, &symbol) ? g_strdup(text) : NULL;
    case LID_TERM_DISPATCHED:
        return is_dispatched(build, text) ? g_strdup(text) : NULL;
    case LID_TERM_NEWEST_VERSION:
        return g_strdup(lid_extreme_version(build->elf, text, 1));
    case LID_TERM_FILE_VERSION:
        return file_version(build->path);
    default:
        return NULL;
    }
}

static GPtrArray *cut_up(GPtrArray *whole, bool is_quoted, bool has_words)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < whole->len; i++) {
        char *text = whole->pdata[i];
        char *open = strchr(text, '"'), *close = strrchr(text, '"');
        g_auto(GStrv) words = NULL;

        if (is_quoted && open != close) {
            *close = '\0';
            text = open + 1;
        }
        words = g_strsplit(text, " ", has_words ? -1 : 1);
        for (char **word = words; *word; word++) {
            if (**word) {
                g_ptr_array_add(parts, g_strdup(*word));
            }
        }
    }
    return parts;
}

GPtrArray *lid_trait_values(const LidFile *file, const LidTrait *trait,
                            const LidBuild *build)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    LID_FOREACH_TERM(term, file, trait) {
        char *value = read_value(file, trait, term, build);

        if (value) {
            g_ptr_array_add(values, value);
        } else if ((term->kind <= LID_TERM_EACH ||
                    term->kind == LID_TERM_SETTING) &&
                   !add_calls(values, file, trait, term, build)) {
            return NULL;
        }
    }
    return cut_up(values, lid_trait_term(file, trait, LID_TERM_QUOTED),
                  lid_trait_term(file, trait, LID_TERM_WORDS));
}

bool lid_trait_keeps(const LidFile *file, const LidTrait *trait,
                     const char *value)
{
    bool is_kept = !lid_trait_term(file, trait, LID_TERM_ONLY);

    LID_FOREACH_TERM(term, file, trait) {
        if ((term->kind == LID_TERM_ONLY || term->kind == LID_TERM_IGNORE) &&
            !fnmatch(lid_string(file, term->text), value, 0)) {
            if (term->kind == LID_TERM_IGNORE) {
                return false;
            }
            is_kept = true;
        }
    }
    return is_kept;
}
