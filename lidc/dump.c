/*
 * Printing a compiled LID for people to read
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <string.h>
#include "lidc/commands.h"

#define PLACE_COLUMN 44

static const char *const library_flags[] = {
    "stateful", "stateless", "opt_in", "own_threads", "variant", NULL,
};
static const char *const value_flags[] = {
    "const", "string", "path", "fd", NULL,
};

static void dump_flags(GString *out, uint32_t flags, const char *const *names)
{
    for (int i = 0; names[i]; i++) {
        if (flags & 1 << i) {
            g_string_append_printf(out, ", %s", names[i]);
        }
    }
}

static void dump_type(GString *out, const LidValue *value)
{
    static const char *const names[LID_KIND_COUNT] = {
        [LID_VOID] = "void",
        [LID_UNSIGNED] = "ui",
        [LID_SIGNED] = "si",
        [LID_FLOAT] = "f",
        [LID_POINTER] = "pointer",
        [LID_AGGREGATE] = "struct",
        [LID_VA_LIST] = "va_list",
        [LID_CALLBACK] = "callback",
        [LID_CALLBACK_OUT] = "pointer, out callback",
        [LID_SHADOW] = "pointer, shadow",
        [LID_SHADOW_OUT] = "pointer, out shadow",
        [LID_IN_PLACE] = "pointer, in place",
    };

    g_string_append(out, names[value->kind]);
    if (value->kind == LID_AGGREGATE) {
        g_string_append_printf(out, "(%u)", value->size);
        if (value->float_size) {
            g_string_append_printf(out, " of f%u", value->float_size * 8);
        }
    } else if (value->kind != LID_VOID && value->kind <= LID_FLOAT) {
        g_string_append_printf(out, "%u", value->size * 8);
    }
    dump_flags(out, value->flags, value_flags);
    if (value->flags & LID_VALUE_RANGE) {
        g_string_append_printf(out, ", range(arg %u)", value->ref + 1);
    }
    if (value->flags & LID_VALUE_PRINTF) {
        g_string_append(out, ", printf");
    }
    if (value->flags & LID_VALUE_OUT) {
        g_string_append_printf(out, ", out %s%u",
                               value->float_size ? "f" : "i", value->ref * 8);
    }
}

static void dump_place(GString *out, LidPlace place, bool is_result)
{
    static const char *const arguments[LID_GUEST_GPRS] = {
        "rdi", "rsi", "rdx", "rcx", "r8", "r9",
    };
    static const char *const results[] = { "rax", "rdx" };

    switch (place.kind) {
    case LID_PLACE_GPR:
        g_string_append(out, (is_result ? results : arguments)[place.index]);
        break;
    case LID_PLACE_FPR:
        g_string_append_printf(out, "xmm%u", place.index);
        break;
    case LID_PLACE_STACK:
        /* On entry, the return address is on top. */
        g_string_append_printf(out, "[rsp+%u]", 8 + place.index * 8);
        break;
    case LID_PLACE_MEMORY:
        g_string_append(out, "[rdi]");
        break;
    }
}

static void dump_value(GString *out, const LidValue *value, int position,
                       int indent)
{
    size_t start = out->len;

    if (position) {
        g_string_append_printf(out, "%*sarg %-3d ", indent, "", position);
    } else {
        g_string_append_printf(out, "%*sresult  ", indent, "");
    }
    dump_type(out, value);
    for (int i = 0; i < 2 && value->guest[i].kind != LID_PLACE_NONE; i++) {
        int padding = PLACE_COLUMN - (int)(out->len - start);

        g_string_append_printf(out, "%*s", MAX(padding, 1), i ? ", " : "");
        dump_place(out, value->guest[i], !position);
    }
    g_string_append_c(out, '\n');
}

/* Only the outermost callbacks are spelled out, which bounds the output. */
static void dump_stub(GString *out, const LidFile *file, uint32_t index,
                      int indent, bool expand)
{
    const LidStub *stub = &file->stubs[index];

    for (int i = 0; i <= stub->param_count; i++) {
        const LidValue *value = lid_result(file, stub) + i;

        dump_value(out, value, i, indent);
        if (!expand) {
            continue;
        }
        if (value->kind == LID_CALLBACK || value->kind == LID_CALLBACK_OUT) {
            dump_stub(out, file, value->ref, indent + 4, false);
        } else if (lid_has_shadow(value)) {
            const LidShadow *shadow = &file->shadows[value->ref];

            g_string_append_printf(out, "%*s%u bytes, with %u callbacks\n",
                                   indent + 4, "", shadow->size,
                                   shadow->slot_count);
        }
    }
    if (stub->flags & LID_STUB_VARIADIC) {
        g_string_append_printf(out, "%*s...\n", indent, "");
    }
}

static const char *call_path(uint32_t flags)
{
    if (flags & LID_SYMBOL_VARIABLE) {
        return flags & LID_SYMBOL_GUEST ? "guest variable" :
               flags & LID_SYMBOL_MIRROR ? "mirrored variable" :
               "shared variable";
    }
    if (flags & LID_SYMBOL_GUEST && flags & LID_SYMBOL_VETO) {
        return "guest, veto";
    }
    return flags & LID_SYMBOL_GUEST ? "guest" :
           flags & LID_SYMBOL_VETO ? "veto" :
           flags & LID_SYMBOL_UNSUPPORTED ? "unsupported" :
           flags & LID_SYMBOL_EXP_TIES ? "exact, exp_ties" :
           flags & LID_SYMBOL_EXACT ? "exact" :
           flags & LID_SYMBOL_PURE ? "pure" :
           flags & LID_SYMBOL_LEAF ? "leaf" : "full call";
}

static void dump_symbol(GString *out, const LidFile *file,
                        const LidSymbol *symbol)
{
    g_string_append_printf(out, "  %s%s%s: %s%s%s%s\n",
                           lid_string(file, symbol->name),
                           symbol->version ? "@" : "",
                           lid_string(file, symbol->version),
                           call_path(symbol->flags),
                           symbol->flags & LID_SYMBOL_GUEST_ON_ARM ?
                           ", guest_on_arm" : "",
                           symbol->via ? " via " : "",
                           lid_string(file, symbol->via));
    if (symbol->stub != LID_NONE) {
        dump_stub(out, file, symbol->stub, 4, true);
    }
    for (uint32_t i = 0; i < symbol->case_count; i++) {
        const LidCase *special = &file->cases[symbol->first_case + i];

        g_string_append_printf(out, "    when arg %u == %" PRId64 ":\n",
                               special->param + 1, special->value);
        dump_stub(out, file, special->stub, 8, true);
    }
}

static void dump_term(GString *out, const LidFile *file, const LidTerm *term)
{
    static const char *const names[LID_TERM_KIND_COUNT] = {
        "number", "string", "outputs", "each", "text", "exports", "dispatched",
        "newest_version", "with", "from", "words", "quoted", "only", "ignore",
        "at_least", "affects", "bridge", "modules", "file_version", "setting",
    };

    g_string_append_printf(out, ", %s", names[term->kind]);
    if (term->text) {
        g_string_append_printf(out, "(%s)", lid_string(file, term->text));
    } else if (term->kind == LID_TERM_WITH) {
        g_string_append_printf(out, "(%" PRId64 ")", term->number);
    }
}

static void dump_builds(GString *out, const LidFile *file, uint32_t library)
{
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_ALIASES); i++) {
        if (file->aliases[i].library == library) {
            g_string_append_printf(out, "  variant %s\n",
                                   lid_string(file, file->aliases[i].soname));
        }
    }
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_TRAITS); i++) {
        const LidTrait *trait = &file->traits[i];

        if (trait->library == library) {
            g_string_append_printf(out, "  trait \"%s\"",
                                   lid_string(file, trait->name));
            for (uint32_t j = 0; j < trait->term_count; j++) {
                dump_term(out, file, &file->terms[trait->first_term + j]);
            }
            g_string_append_c(out, '\n');
        }
    }
}

static void dump_library(GString *out, const LidFile *file,
                         const LidLibrary *library)
{
    g_string_append_printf(out, "library %s",
                           lid_string(file, library->soname));
    dump_flags(out, library->flags, library_flags);
    if (library->group != library->soname) {
        g_string_append_printf(out, ", group(%s)",
                               lid_string(file, library->group));
    }
    if (library->package) {
        g_string_append_printf(out, ", package(%s)",
                               lid_string(file, library->package));
    }
    if (library->version_symbol != LID_NONE) {
        const LidSymbol *symbol = &file->symbols[library->version_symbol];

        g_string_append_printf(out, ", version(%s)",
                               lid_string(file, symbol->name));
    }
    g_string_append_c(out, '\n');
}

const char *lidc_dump(const LidFile *file, const char *const *names,
                      GString *out)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        const LidLibrary *library = &file->libraries[i];

        dump_library(out, file, library);
        if (!*names) {
            dump_builds(out, file, i);
        }
        for (uint32_t j = 0; j < library->symbol_count; j++) {
            const LidSymbol *symbol = &file->symbols[library->first_symbol + j];
            const char *name = lid_string(file, symbol->name);

            if (!*names || g_strv_contains(names, name)) {
                dump_symbol(out, file, symbol);
                g_hash_table_add(seen, (char *)name);
            }
        }
    }
    while (*names && g_hash_table_contains(seen, *names)) {
        names++;
    }
    return *names;
}
