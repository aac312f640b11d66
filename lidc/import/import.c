/*
 * lidc import: one LID from what the headers say on both targets
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/elf/elf.h"
#include "lidc/commands.h"
#include "lidc/import/import.h"

typedef enum Export {
    EXPORT_FUNCTION,
    EXPORT_CONSTANT,
    EXPORT_VARIABLE,
} Export;

typedef struct Importer {
    const LidcImport *options;
    GHashTable *guest;          /* name -> ImportedSymbol */
    GHashTable *host;           /* the same, or NULL if it is not known */
    GTree *chosen;              /* name -> Export */
    GHashTable *defined;        /* the type definitions written so far */
    GString *out;
    unsigned doubts;
} Importer;

static bool is_writable(const LidElfInfo *info, uint64_t address)
{
    if (address >= info->relro_start && address < info->relro_end) {
        return false;
    }
    for (int i = 0; i < info->segments->len; i++) {
        const LidElfSegment *segment =
            &g_array_index(info->segments, LidElfSegment, i);

        if (address - segment->address < segment->memory_size) {
            return segment->writable;
        }
    }
    return true;
}

static bool choose_exports(GTree *chosen, const char *path, char **soname)
{
    g_autoptr(LidElf) elf = lid_elf_open(path);
    LidElfSymbol symbol;
    size_t cursor = 0;

    if (!elf) {
        return lidc_fail("%s is not a readable 64-bit ELF library", path);
    }
    if (!*soname) {
        *soname = g_path_get_basename(lid_elf_info(elf)->soname ?: path);
    }
    while (lid_elf_next_export(elf, &cursor, &symbol)) {
        Export export = symbol.kind != LID_ELF_VARIABLE ? EXPORT_FUNCTION :
                        is_writable(lid_elf_info(elf), symbol.address)
                        ? EXPORT_VARIABLE : EXPORT_CONSTANT;

        if (lid_elf_is_public(&symbol)) {
            g_tree_insert(chosen, g_strdup(symbol.name),
                          GINT_TO_POINTER(export));
        }
    }
    return true;
}

static void choose_if_wanted(void *name, void *symbol, void *chosen)
{
    if (((ImportedSymbol *)symbol)->is_wanted) {
        g_tree_insert(chosen, g_strdup(name), NULL);
    }
}

/* Returns the first line of @a that @b lacks at that position, or NULL. */
static const char *first_difference(const GPtrArray *a, const GPtrArray *b)
{
    for (int i = 0; i < a->len; i++) {
        if (i >= b->len || strcmp(a->pdata[i], b->pdata[i])) {
            return a->pdata[i];
        }
    }
    return NULL;
}

static void compare_targets(ImportedSymbol *guest, const ImportedSymbol *host)
{
    const char *layout;

    if (!host) {
        import_doubt(guest, "it is not declared for AArch64");
        return;
    }
    layout = first_difference(guest->layouts, host->layouts) ?:
             first_difference(host->layouts, guest->layouts);
    if (layout) {
        import_doubt(guest, "'%.*s' has another layout on AArch64",
                     (int)strcspn(layout, ":"), layout);
    } else if (host->doubt) {
        import_doubt(guest, "on AArch64, %s", host->doubt);
    } else if (!g_string_equal(guest->text, host->text)) {
        import_doubt(guest, "on AArch64 it is %.900s", host->text->str);
    } else if (first_difference(guest->definitions, host->definitions)) {
        import_doubt(guest, "one of its types differs on AArch64");
    }
}

/* A twin has one more 'v' or 'V' in its name, and a va_list for the "...". */
static const char *find_twin(const Importer *importer,
                             const ImportedSymbol *symbol)
{
    g_autofree char *parameters = g_strdup_printf(
        "%.*sva_list", (int)strlen(symbol->parameters) - 3, symbol->parameters);

    for (int i = 0; i < 2 * strlen(symbol->name) + 2; i++) {
        g_autofree char *name = g_strdup_printf("%.*s%c%s", i / 2, symbol->name,
                                                "vV"[i % 2],
                                                symbol->name + i / 2);
        const ImportedSymbol *twin = g_hash_table_lookup(importer->guest, name);

        if (twin && !g_strcmp0(twin->parameters, parameters) &&
            g_tree_lookup_extended(importer->chosen, name, NULL, NULL)) {
            return twin->name;
        }
    }
    return NULL;
}

static void write_doubt(Importer *importer, const char *doubt)
{
    g_string_append_printf(importer->out, "[review(\"%s\")] ", doubt);
    importer->doubts++;
}

static void write_declared(Importer *importer, ImportedSymbol *symbol)
{
    const char *twin = symbol->is_variadic ? find_twin(importer, symbol) : NULL;

    if (importer->host) {
        compare_targets(symbol, g_hash_table_lookup(importer->host,
                                                    symbol->name));
    }
    if (symbol->is_variadic && !twin) {
        import_doubt(symbol, "it is variadic, and has no va_list twin");
    }
    for (int i = 0; !symbol->is_inexpressible && i < symbol->definitions->len;
         i++) {
        char *definition = symbol->definitions->pdata[i];

        if (g_hash_table_add(importer->defined, definition)) {
            g_string_append_printf(importer->out, "%s\n", definition);
        }
    }
    if (symbol->doubt) {
        write_doubt(importer, symbol->doubt);
    }
    if (twin) {
        g_string_append_printf(importer->out, "[via(%s)] ", twin);
    }
    g_string_append_printf(importer->out, "%s;\n", symbol->is_inexpressible
                           ? symbol->name : symbol->text->str);
}

static void write_undeclared(Importer *importer, const char *name,
                             Export export)
{
    const char *policy = importer->options->undeclared ?: "review";

    if (!strcmp(policy, "omit")) {
        return;
    }
    if (export == EXPORT_CONSTANT) {
        g_string_append_printf(importer->out, "variable const ui8 %s[];\n",
                               name);
        return;
    }
    if (!strcmp(policy, "review")) {
        write_doubt(importer, "no header declares it");
    } else {
        g_string_append_printf(importer->out, "[%s] ",
                               export == EXPORT_VARIABLE ? "guest" : policy);
    }
    g_string_append_printf(importer->out, export == EXPORT_VARIABLE
                           ? "variable ui8 %s[];\n" : "%s;\n", name);
}

static gboolean write_symbol(void *name, void *export, void *opaque)
{
    Importer *importer = opaque;
    ImportedSymbol *symbol = g_hash_table_lookup(importer->guest, name);

    if (symbol) {
        write_declared(importer, symbol);
    } else {
        write_undeclared(importer, name, GPOINTER_TO_INT(export));
    }
    return false;
}

static GHashTable *read_for_guest(const LidcImport *options)
{
    g_autofree char *errors = NULL;
    GHashTable *symbols = import_headers("x86_64-linux-gnu", options->headers,
                                         options->clang_arguments,
                                         options->x86_64_arguments, &errors);

    if (!symbols) {
        g_printerr("%s", errors);
    }
    return symbols;
}

/* Few machines have the headers of both targets, so this may fail. */
static GHashTable *read_for_host(const LidcImport *options)
{
    g_autofree char *errors = NULL;
    GHashTable *symbols = import_headers("aarch64-linux-gnu", options->headers,
                                         options->clang_arguments,
                                         options->aarch64_arguments, &errors);

    if (!symbols) {
        g_printerr("lidc: warning: nothing was compared with AArch64, for "
                   "which the headers do not compile; give their root with "
                   "--aarch64 --sysroot=DIR\n%s", errors);
    }
    return symbols;
}

static int compare_names(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

bool lidc_import(const LidcImport *options, GString *out)
{
    g_autoptr(GTree) chosen = g_tree_new_full(compare_names, NULL, g_free,
                                              NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) guest = NULL;
    g_autoptr(GHashTable) host = NULL;
    g_autofree char *soname = g_strdup(options->soname);
    Importer importer;

    for (char **path = options->libraries; path && *path; path++) {
        if (!choose_exports(chosen, *path, &soname)) {
            return false;
        }
    }
    guest = read_for_guest(options);
    if (!guest) {
        return false;
    }
    if (!options->libraries) {
        g_hash_table_foreach(guest, choose_if_wanted, chosen);
    }
    if (!g_tree_nnodes(chosen)) {
        return lidc_fail("found nothing to describe; to take in the headers "
                         "that these include, add --against LIBRARY.so");
    }
    if (soname && strpbrk(soname, "\"\r\n/")) {
        return lidc_fail("'%s' is not a soname", soname);
    }
    host = read_for_host(options);

    g_string_append_printf(out, "/* Written by lidc import%s. */\n",
                           host ? "" : ", and not compared with AArch64");
    if (soname && !options->fragment) {
        /* With all the exports known, the safe choice is all or nothing. */
        g_string_append_printf(out, "library \"%s\"%s;\n\n", soname,
                               options->libraries ? " [stateful]" : "");
    }
    importer = (Importer) { options, guest, host, chosen, defined, out };
    g_tree_foreach(chosen, write_symbol, &importer);
    if (importer.doubts) {
        g_printerr("lidc: %u marked [review]\n", importer.doubts);
    }
    if (!soname && !options->fragment) {
        g_printerr("lidc: no --library was given, so include this from a LID "
                   "that names one\n");
    }
    return true;
}
