/*
 * Changing a directory tree that running programs use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include "tools/containers/tree.h"
#include "tools/tool.h"

#define MAX_OPEN_DIRECTORIES 16

static bool cannot(const char *action, const char *path)
{
    return tool_fail(false, "cannot %s %s: %s", action, path,
                     g_strerror(errno));
}

bool tree_make_directory(const char *path)
{
    return !g_mkdir_with_parents(path, 0755) || cannot("make", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *place)
{
    return remove(path);
}

bool tree_remove(const char *path)
{
    return !nftw(path, remove_entry, MAX_OPEN_DIRECTORIES,
                 FTW_DEPTH | FTW_PHYS) ||
           errno == ENOENT || cannot("remove", path);
}

/* Returns 0 for a missing file. */
static mode_t kind_of(const char *path)
{
    struct stat status;

    return lstat(path, &status) ? 0 : status.st_mode & S_IFMT;
}

static GBytes *content_of(const char *path)
{
    g_autoptr(GMappedFile) file =
        kind_of(path) == S_IFREG ? g_mapped_file_new(path, false, NULL) : NULL;

    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static bool is_same_file(const char *first, const char *second)
{
    g_autoptr(GBytes) a = content_of(first);
    g_autoptr(GBytes) b = content_of(second);

    return a && b && g_bytes_equal(a, b);
}

static bool remove_stale(const char *target, const char *source)
{
    g_autoptr(GDir) directory = g_dir_open(target, 0, NULL);
    const char *name;
    bool ok = directory || cannot("read", target);

    while (ok && (name = g_dir_read_name(directory))) {
        g_autofree char *old = g_build_filename(target, name, NULL);
        g_autofree char *new = g_build_filename(source, name, NULL);

        ok = kind_of(old) == kind_of(new) || tree_remove(old);
    }
    return ok;
}

static bool move_entries(const char *target, const char *source)
{
    g_autoptr(GDir) directory = g_dir_open(source, 0, NULL);
    const char *name;
    bool ok = directory || cannot("read", source);

    while (ok && (name = g_dir_read_name(directory))) {
        g_autofree char *old = g_build_filename(target, name, NULL);
        g_autofree char *new = g_build_filename(source, name, NULL);

        ok = kind_of(new) == S_IFDIR ? tree_replace(old, new) :
             is_same_file(old, new) || !rename(new, old) ||
             cannot("replace", old);
    }
    return ok;
}

bool tree_replace(const char *target, const char *source)
{
    return tree_make_directory(target) && remove_stale(target, source) &&
           move_entries(target, source) && tree_remove(source);
}
