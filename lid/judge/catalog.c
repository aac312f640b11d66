/*
 * The LIDs that the user selected
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/format/sonames.h"
#include "lid/judge/catalog.h"

/* Returns NULL, and says why in @messages, if the file is no good. */
static LidFile *load(const char *path, const LidSearch *search,
                     GString *messages)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GString) diagnostics = NULL;
    LidFile *file;

    if (search->trusts && !search->trusts(path)) {
        g_string_append_printf(messages, "%s: error: a set-uid program takes "
                               "only LIDs that root alone can change\n", path);
        return NULL;
    }
    file = lid_file_open(path, &error);
    if (lid_error_is_not_compiled(error)) {
        g_clear_error(&error);
        diagnostics = g_string_new(NULL);
        bytes = search->compile(path, search->directories, diagnostics);
        if (bytes) {
            file = lid_file_new(path, bytes, &error);
        } else {
            g_string_append(messages, diagnostics->str);
        }
    }
    if (error) {
        g_string_append_printf(messages, "%s\n", error->message);
    }
    return file;
}

static LidDescription *insert(const LidCatalog *catalog, LidFile *file,
                              const LidLibrary *library, const char *soname)
{
    LidDescription *description = g_new(LidDescription, 1);

    *description = (LidDescription) { file, library, soname };
    g_hash_table_replace(catalog->by_soname, (char *)soname, description);
    return description;
}

static void add_name(LidCatalog *catalog, LidFile *file, uint32_t index,
                     uint32_t name, bool named)
{
    const LidLibrary *library = &file->libraries[index];
    const char *soname = lid_string(file, name);

    if (named || !((library->flags & LID_LIBRARY_OPT_IN) ||
                   g_hash_table_contains(catalog->by_soname, soname))) {
        insert(catalog, file, library, soname);
        if (lid_is_soname_pattern(soname)) {
            g_ptr_array_add(catalog->patterns, (char *)soname);
        }
    }
}

static void add(LidCatalog *catalog, LidFile *file, bool named)
{
    g_ptr_array_add(catalog->files, file);
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        add_name(catalog, file, i, file->libraries[i].soname, named);
    }
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_ALIASES); i++) {
        add_name(catalog, file, file->aliases[i].library,
                 file->aliases[i].soname, named);
    }
}

static bool add_named(LidCatalog *catalog, const char *name,
                      const LidSearch *search, GString *messages)
{
    char *const *directories = search->directories;
    g_autofree char *path = lid_search_find(name, directories);
    g_autoptr(GError) error = NULL;
    g_autoptr(LidFile) file = NULL;

    if (!path) {
        g_autofree char *searched =
            directories ? g_strjoinv(":", (char **)directories) : NULL;

        g_string_append_printf(messages,
                               "%s: error: no such LID, here or in %s\n",
                               name, searched ?: "the search path");
        return false;
    }
    file = load(path, search, messages);
    if (!file) {
        return false;
    }
    if (!lid_file_verify(file, &error)) {
        g_string_append_printf(messages, "%s\n", error->message);
        return false;
    }
    add(catalog, g_steal_pointer(&file), true);
    return true;
}

static void add_unopened(LidCatalog *catalog, const char *path,
                         const char *soname)
{
    if (!g_hash_table_contains(catalog->by_soname, soname)) {
        insert(catalog, NULL, NULL, soname);
        g_hash_table_insert(catalog->unopened, (char *)soname, (char *)path);
        if (lid_is_soname_pattern(soname)) {
            g_ptr_array_add(catalog->patterns, (char *)soname);
        }
    }
}

static void add_installed(LidCatalog *catalog, const LidSearch *search,
                          GString *messages)
{
    GString *index = catalog->index = lid_search_index(search);
    const char *path = NULL;

    for (const char *entry = index->str; entry < index->str + index->len;
         entry += strlen(entry) + 1) {
        LidFile *file;

        switch (*entry) {
        case LID_INDEX_FILE:
            path = entry + 1;
            break;
        case LID_INDEX_SONAME:
            add_unopened(catalog, path, entry + 1);
            break;
        case LID_INDEX_MUST_LOAD:
            file = load(path, search, messages);
            if (file) {
                add(catalog, file, false);
            }
        }
    }
}

LidCatalog *lid_catalog_new(char *const *names, const LidSearch *search,
                            GString *messages)
{
    g_autoptr(LidCatalog) catalog = g_new0(LidCatalog, 1);
    bool installed = false;

    catalog->by_soname =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    catalog->unopened = g_hash_table_new(NULL, NULL);
    catalog->patterns = g_ptr_array_new();
    catalog->sonames = g_string_chunk_new(256);
    catalog->files =
        g_ptr_array_new_with_free_func((GDestroyNotify)lid_file_free);
    for (; *names; names++) {
        if (!strcmp(*names, "none")) {
            g_hash_table_remove_all(catalog->by_soname);
            g_ptr_array_set_size(catalog->patterns, 0);
            installed = false;
        } else if (!strcmp(*names, "auto")) {
            installed = true;
        } else if (!add_named(catalog, *names, search, messages)) {
            return NULL;
        }
    }
    if (installed) {
        add_installed(catalog, search, messages);
    }
    return g_steal_pointer(&catalog);
}

void lid_catalog_free(LidCatalog *catalog)
{
    if (catalog) {
        g_hash_table_unref(catalog->by_soname);
        g_hash_table_unref(catalog->unopened);
        g_ptr_array_unref(catalog->patterns);
        g_string_chunk_free(catalog->sonames);
        g_ptr_array_unref(catalog->files);
        if (catalog->index) {
            g_string_free(catalog->index, true);
        }
        g_free(catalog);
    }
}

static LidFile *open_once(const LidCatalog *catalog, const char *path)
{
    LidFile *file;

    for (guint i = 0; i < catalog->files->len; i++) {
        file = catalog->files->pdata[i];
        if (!strcmp(file->path, path)) {
            return file;
        }
    }
    file = lid_file_open(path, NULL);
    if (file) {
        g_ptr_array_add(catalog->files, file);
    }
    return file;
}

static LidDescription *opened(const LidCatalog *catalog, LidDescription *found)
{
    if (found && !found->file) {
        found->file = open_once(catalog, g_hash_table_lookup(catalog->unopened,
                                                             found->soname));
        found->library = found->file ?
                         lid_file_library(found->file, found->soname) : NULL;
        /* The file may have been overwritten since it was indexed. */
        if (found->library && (found->library->flags & LID_LIBRARY_OPT_IN)) {
            found->library = NULL;
        }
    }
    return found && found->library ? found : NULL;
}

static LidDescription *find_form(const LidCatalog *catalog, const char *form)
{
    const char *key = form;

    for (guint i = 0; i < catalog->patterns->len; i++) {
        if (!g_hash_table_contains(catalog->by_soname, key) &&
            lid_soname_matches(catalog->patterns->pdata[i], form)) {
            key = catalog->patterns->pdata[i];
        }
    }
    return g_hash_table_lookup(catalog->by_soname, key);
}

const LidDescription *lid_catalog_find(const LidCatalog *catalog,
                                       const char *soname)
{
    g_auto(GStrv) forms = lid_soname_forms(soname);
    const LidDescription *found = NULL;

    for (char **form = forms; !found && *form; form++) {
        found = opened(catalog, find_form(catalog, *form));
    }
    return !found || !strcmp(found->soname, soname) ? found :
           insert(catalog, found->file, found->library,
                  g_string_chunk_insert(catalog->sonames, soname));
}

const LidDescription *lid_catalog_find_unopened(const LidCatalog *catalog,
                                                const char *soname)
{
    g_auto(GStrv) forms = lid_soname_forms(soname);
    const LidDescription *found = NULL;

    for (char **form = forms; !found && *form; form++) {
        found = find_form(catalog, *form);
    }
    return found && !found->file ? found : NULL;
}

const char *lid_host_soname(const LidDescription *description)
{
    const char *name = lid_string(description->file,
                                  description->library->soname);

    return lid_is_soname_pattern(name) ? description->soname : name;
}
