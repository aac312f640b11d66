/*
 * Comparing a LID with the exports of a real library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/elf/elf.h"
#include "lid/format/sonames.h"
#include "lidc/commands.h"

typedef struct Comparison {
    const LidFile *file;
    const LidLibrary *library;
    const char *path;
    GHashTable *exported;       /* names */
    GHashTable *matched;        /* LidSymbols */
    unsigned undescribed;
    bool valid;
} Comparison;

static void G_GNUC_PRINTF(2, 3) disagree(Comparison *c, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list args;

    va_start(args, format);
    message = g_strdup_vprintf(format, args);
    va_end(args);
    g_printerr("%s: error: %s\n", c->path, message);
    c->valid = false;
}

static void compare_export(Comparison *c, const LidElfSymbol *export)
{
    const LidSymbol *symbol = lid_file_find(c->file, c->library, export->name,
                                            export->version);
    bool is_variable = export->kind == LID_ELF_VARIABLE;

    g_hash_table_add(c->exported, (char *)export->name);
    if (!symbol) {
        if (lid_elf_is_public(export)) {
            c->undescribed++;
            if (c->library->flags & LID_LIBRARY_STATEFUL) {
                disagree(c, "'%s%s%s' is exported but not described",
                         export->name, export->version ? "@" : "",
                         export->version ?: "");
            }
        }
        return;
    }
    g_hash_table_add(c->matched, (void *)symbol);
    if (is_variable && symbol->stub != LID_NONE &&
        !(symbol->flags & LID_SYMBOL_VARIABLE)) {
        disagree(c, "'%s' is a variable, but is described as a function",
                 export->name);
    } else if (symbol->flags & LID_SYMBOL_VARIABLE && !is_variable &&
               export->kind != LID_ELF_OTHER) {
        disagree(c, "'%s' is a function, but is described as a variable",
                 export->name);
    }
}

/*
 * A stateful or stateless LID may span several builds of its library. In a
 * plain one, a name that the library lacks is most likely a slip.
 */
static unsigned compare_descriptions(Comparison *c)
{
    unsigned absent = 0;

    for (uint32_t i = 0; i < c->library->symbol_count; i++) {
        const LidSymbol *symbol =
            &c->file->symbols[c->library->first_symbol + i];
        const char *name = lid_string(c->file, symbol->name);
        const char *via = lid_string(c->file, symbol->via);

        if (!g_hash_table_contains(c->matched, symbol)) {
            absent++;
            if (!(c->library->flags & (LID_LIBRARY_STATEFUL |
                                       LID_LIBRARY_STATELESS))) {
                disagree(c, "'%s%s%s' is described but not exported", name,
                         symbol->version ? "@" : "",
                         lid_string(c->file, symbol->version));
            }
        } else if (*via && !g_hash_table_contains(c->exported, via)) {
            disagree(c, "'%s' goes via '%s', which is not exported", name, via);
        }
    }
    return absent;
}

bool lidc_check_against(const LidFile *file, const char *path)
{
    g_autoptr(LidElf) elf = lid_elf_open(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autoptr(GHashTable) exported = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    Comparison c = { file, NULL, path, exported, matched, .valid = true };
    LidElfSymbol export;
    const char *soname;
    size_t cursor = 0;
    unsigned absent;

    if (!elf) {
        disagree(&c, "%s", g_file_test(path, G_FILE_TEST_EXISTS)
                           ? "not a readable 64-bit ELF library"
                           : "no such file");
        return false;
    }
    soname = lid_elf_info(elf)->soname ?: base;
    c.library = lid_file_library(file, soname);
    if (!c.library) {
        disagree(&c, "%s does not describe %s", file->path, soname);
        return false;
    }
    while (lid_elf_next_export(elf, &cursor, &export)) {
        compare_export(&c, &export);
    }
    absent = compare_descriptions(&c);
    g_print("%s: %u described, %u not described, %u described but absent\n",
            soname, g_hash_table_size(matched), c.undescribed, absent);
    return c.valid;
}
