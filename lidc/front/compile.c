/*
 * Reading a LID and its includes, from start to finish
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include <string.h>
#include "lidc/front/compile.h"
#include "lidc/front/unit.h"

void *lidc_alloc(LidcUnit *unit, size_t size)
{
    void *block = g_malloc0(size);

    g_ptr_array_add(unit->blocks, block);
    return block;
}

void lidc_append(LidcList *list, void *node)
{
    memcpy(list->count++ ? list->last : &list->first, &node, sizeof(node));
    list->last = node;
}

static char *real_path(const char *path)
{
    return realpath(path, NULL) ?: g_strdup(path);
}

static void read_source(LidcUnit *unit, LidcSource *source)
{
    g_autofree char *real = real_path(source->path);

    g_ptr_array_add(unit->sources, source);
    unit->source_bytes = MIN(unit->source_bytes + source->text->len,
                             LIDC_MAX_SOURCE_BYTES);
    unit->including[unit->include_depth++] = real;
    lidc_parse(unit, source);
    unit->include_depth--;
}

static char *existing_file(const char *directory, const char *name)
{
    char *path = g_path_is_absolute(name) || !strcmp(directory, ".")
                 ? g_strdup(name) : g_build_filename(directory, name, NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_clear_pointer(&path, g_free);
    }
    return path;
}

static char *find_include(const LidcUnit *unit, LidcName file)
{
    g_autofree char *beside = g_path_get_dirname(file.span.source->path);
    char *path = existing_file(beside, file.text);

    for (char *const *dir = unit->include_dirs; !path && dir && *dir; dir++) {
        path = existing_file(*dir, file.text);
    }
    return path;
}

static bool may_include(LidcUnit *unit, LidcName file, const char *path)
{
    g_autofree char *real = real_path(path);

    for (int i = 0; i < unit->include_depth; i++) {
        if (!strcmp(unit->including[i], real)) {
            return lidc_error(&unit->log, file.span, "\"%s\" includes itself",
                              file.text);
        }
    }
    if (unit->include_depth > LIDC_MAX_INCLUDE_DEPTH) {
        return lidc_error(&unit->log, file.span, "includes are limited to %d "
                          "levels", LIDC_MAX_INCLUDE_DEPTH);
    }
    if (unit->sources->len > LIDC_MAX_INCLUDES) {
        return lidc_error(&unit->log, file.span, "a LID is limited to %d "
                          "includes", LIDC_MAX_INCLUDES);
    }
    return true;
}

void lidc_include(LidcUnit *unit, LidcName file)
{
    g_autofree char *path =
        file.span.source->is_file ? find_include(unit, file) : NULL;
    LidcSource *source = NULL;
    const char *why;

    if (!path) {
        lidc_error(&unit->log, file.span, "cannot find \"%s\"", file.text);
    } else if (may_include(unit, file, path)) {
        source = lidc_source_read(
            path, LIDC_MAX_SOURCE_BYTES - unit->source_bytes, &why);
        if (!source) {
            lidc_error(&unit->log, file.span, "cannot read %s: %s", path, why);
        }
    }
    if (source) {
        read_source(unit, source);
    } else {
        /* What follows would fail for want of the file. */
        unit->log.stopped = true;
    }
}

static GBytes *compile(LidcSource *source, char *const *include_dirs,
                       GString *diagnostics, GPtrArray *inputs)
{
    g_autoptr(GPtrArray) sources =
        g_ptr_array_new_with_free_func((GDestroyNotify)lidc_source_free);
    g_autoptr(GPtrArray) libraries =
        g_ptr_array_new_with_free_func((GDestroyNotify)lidc_library_free);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    g_autoptr(GHashTable) callbacks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) structs = g_hash_table_new(g_str_hash, g_str_equal);
    LidcUnit unit = {
        .log.text = diagnostics,
        .include_dirs = include_dirs,
        .sources = sources,
        .names = names,
        .blocks = blocks,
        .callbacks = callbacks,
        .structs = structs,
        .libraries = libraries,
    };

    read_source(&unit, source);
    lidc_finish(&unit, source);
    for (int i = 0; inputs && i < sources->len; i++) {
        const LidcSource *input = sources->pdata[i];

        g_ptr_array_add(inputs, g_strdup(input->path));
    }
    return unit.log.errors ? NULL : lidc_write(&unit);
}

static GBytes *unreadable(const char *path, const char *why,
                          GString *diagnostics)
{
    g_string_append_printf(diagnostics, "%s: error: cannot read it: %s\n", path,
                           why);
    return NULL;
}

GBytes *lidc_compile_listing(const char *path, char *const *include_dirs,
                             GString *diagnostics, GPtrArray *inputs)
{
    const char *why;
    LidcSource *source = lidc_source_read(path, LIDC_MAX_SOURCE_BYTES, &why);

    return source ? compile(source, include_dirs, diagnostics, inputs)
                  : unreadable(path, why, diagnostics);
}

GBytes *lidc_compile_file(const char *path, char *const *include_dirs,
                          GString *diagnostics)
{
    return lidc_compile_listing(path, include_dirs, diagnostics, NULL);
}

GBytes *lidc_compile_text(const char *path, const void *text, size_t size,
                          GString *diagnostics)
{
    const char *why;
    LidcSource *source = lidc_source_new(path, text, size, &why);

    return source ? compile(source, NULL, diagnostics, NULL)
                  : unreadable(path, why, diagnostics);
}
