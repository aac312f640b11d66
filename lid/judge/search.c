/*
 * Finding LIDs in the search path
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include <sys/stat.h>
#include "lid/format/peek.h"
#include "lid/judge/search.h"

/* A change in the same tick of the kernel's clock leaves the same time. */
#define SETTLED_MICROSECONDS 20000

static char *stem_of(const char *name)
{
    if (lid_name_has_suffix(name, LID_SOURCE_SUFFIX) ||
        lid_name_has_suffix(name, LID_COMPILED_SUFFIX)) {
        return g_strndup(name, strrchr(name, '.') - name);
    }
    return NULL;
}

/* By stem, and a compiled LID before its source. */
static int compare_names(gconstpointer a, gconstpointer b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;

    return g_ascii_strcasecmp(second, first) ?: strcmp(second, first);
}

static GPtrArray *sorted_names(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    const char *name;

    while (directory && (name = g_dir_read_name(directory))) {
        g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

static char *find_in(const char *directory, const char *stem)
{
    g_autofree char *usual = g_strconcat(directory, "/", stem,
                                         LID_COMPILED_SUFFIX, NULL);
    g_autoptr(GPtrArray) names = NULL;

    if (g_file_test(usual, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&usual);
    }
    names = sorted_names(directory);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *other = stem_of(names->pdata[i]);

        if (other ? !strcmp(other, stem) :
            strchr(stem, '.') && !strcmp(names->pdata[i], stem)) {
            return g_strconcat(directory, "/", names->pdata[i], NULL);
        }
    }
    return NULL;
}

char *lid_search_find(const char *name, char *const *directories)
{
    g_autofree char *stem = stem_of(name);
    char *path = NULL;

    /* A bare "openssl" is never the program of that name beside the user. */
    if (strchr(name, '/') || (stem && g_file_test(name, G_FILE_TEST_EXISTS))) {
        return g_strdup(name);
    }
    for (; !path && directories && *directories; directories++) {
        path = find_in(*directories, stem ?: name);
    }
    if (!path && g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        path = g_strdup(name);
    }
    return path;
}

static void add_entry(GString *index, char kind, const char *text)
{
    g_string_append_c(index, kind);
    g_string_append_len(index, text, strlen(text) + 1);
}

static void add_soname(const char *soname, void *index)
{
    add_entry(index, LID_INDEX_SONAME, soname);
}

static void add_file(GString *index, const char *path, const LidSearch *search)
{
    add_entry(index, LID_INDEX_FILE, path);
    if (!search->is_lazy || (search->trusts && !search->trusts(path)) ||
        !lid_file_peek(path, add_soname, index)) {
        add_entry(index, LID_INDEX_MUST_LOAD, "");
    }
}

/* A name in an earlier directory hides the same name in later ones. */
static GString *make_index(const LidSearch *search)
{
    GString *index = g_string_new(NULL);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (char *const *each = search->directories; each && *each; each++) {
        g_autoptr(GPtrArray) names = sorted_names(*each);

        for (guint i = 0; i < names->len; i++) {
            char *stem = stem_of(names->pdata[i]);

            if (stem && g_hash_table_add(seen, stem)) {
                g_autofree char *path =
                    g_strconcat(*each, "/", names->pdata[i], NULL);

                add_file(index, path, search);
            }
        }
    }
    return index;
}

/* Returns false if a directory has changed too lately for its time to tell. */
static bool describe_directories(GString *key, char *const *directories)
{
    int64_t settled = g_get_real_time() - SETTLED_MICROSECONDS;

    g_string_append_c(key, LID_FORMAT_VERSION);
    for (; directories && *directories; directories++) {
        struct stat status = { };
        bool exists = !stat(*directories, &status);
        int64_t changed = status.st_ctim.tv_sec * G_USEC_PER_SEC +
                          status.st_ctim.tv_nsec / 1000;
        uint64_t facts[] = { exists, status.st_dev, status.st_ino, changed };

        if (changed > settled) {
            return false;
        }
        g_string_append_len(key, *directories, strlen(*directories) + 1);
        g_string_append_len(key, (char *)facts, sizeof(facts));
    }
    return true;
}

GString *lid_search_index(const LidSearch *search)
{
    g_autoptr(GString) key = g_string_new(NULL);
    GString *index;

    if (!search->recall || !describe_directories(key, search->directories)) {
        return make_index(search);
    }
    index = search->recall(key);
    if (!index) {
        index = make_index(search);
        search->remember(key, index);
    }
    return index;
}
