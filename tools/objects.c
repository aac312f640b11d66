/*
 * Finds the guests' programs and libraries, without running anything
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include "lid/elf/elf.h"
#include "linux-user/process/program.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/objects.h"
#include "tools/tool.h"

typedef struct Finder {
    GArray *objects;
    GHashTable *seen;           /* devices and inodes */
} Finder;

/* A damaged file counts, so that it gets a message. */
static const GuestMachine *guest_of(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const GuestMachine *const *guest = guests_in_use();
    Elf64_Ehdr header = { };

    if (fd >= 0) {
        header.e_machine = read(fd, &header, sizeof(header)) > 0
                           ? header.e_machine : 0;
        close(fd);
    }
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN)) {
        return NULL;
    }
    while (*guest && (*guest)->abi->machine != header.e_machine) {
        guest++;
    }
    return *guest;
}

static bool may_have_threads(const LidElf *elf)
{
    const LidElfInfo *info = lid_elf_info(elf);

    /* Only the C library is known to start none unless it is asked. */
    return info->soname || info->needed->len != 1 ||
           lid_elf_needs(elf, "pthread_create") || lid_elf_needs(elf, "dlopen");
}

/* Returns the file's ELF reader if it is a guest's, new and sound. */
static LidElf *add(Finder *finder, const char *path)
{
    FoundObject object = { guest_of(path) };
    struct stat status;
    LidElf *elf;

    if (!object.guest || stat(path, &status) ||
        !g_hash_table_add(finder->seen,
                          g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev,
                                          (uintmax_t)status.st_ino))) {
        return NULL;
    }
    elf = lid_elf_open(path);
    object.path = g_canonicalize_filename(path, NULL);
    object.size = status.st_size;
    object.is_library = elf && lid_elf_info(elf)->soname;
    object.may_have_threads = elf && may_have_threads(elf);
    g_array_append_val(finder->objects, object);
    return elf;
}

static char *guest_file(const char *name)
{
    char *path = program_host_path(settings.sysroot, name);

    if (guest_of(path) != guest_machine) {
        g_clear_pointer(&path, g_free);
    }
    return path;
}

static char *search_in(const char *directories, const char *origin,
                       const char *name)
{
    g_autoptr(GString) expanded = g_string_new(directories);
    g_auto(GStrv) list = NULL;
    char *found = NULL;

    g_string_replace(expanded, "${ORIGIN}", origin, 0);
    g_string_replace(expanded, "$ORIGIN", origin, 0);
    list = g_strsplit(expanded->str, ":", -1);
    for (char **directory = list; *directory && !found; directory++) {
        g_autofree char *path = g_build_filename(*directory, name, NULL);

        found = guest_file(path);
    }
    return found;
}

/* The loader's cache ends with the libraries' paths, as plain strings. */
static char *search_loaders_cache(const char *name)
{
    g_autofree char *path = program_host_path(settings.sysroot,
                                              "/etc/ld.so.cache");
    g_autofree char *suffix = g_strconcat("/", name, NULL);
    g_autofree char *cache = NULL;
    char *found = NULL;
    size_t size = 0;

    g_file_get_contents(path, &cache, &size, NULL);
    for (size_t at = 0; at < size && !found; at += strlen(cache + at) + 1) {
        if (cache[at] == '/' && g_str_has_suffix(cache + at, suffix)) {
            found = guest_file(cache + at);
        }
    }
    return found;
}

static void add_with_needs(Finder *finder, const char *path)
{
    g_autoptr(LidElf) elf = add(finder, path);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *origin = g_path_get_dirname(real ?: path);
    const LidElfInfo *info = elf ? lid_elf_info(elf) : NULL;
    g_autofree char *loader = info && info->interpreter
                              ? guest_file(info->interpreter) : NULL;

    if (loader) {
        add_with_needs(finder, loader);
    }
    for (guint i = 0; info && i < info->needed->len; i++) {
        const char *name = info->needed->pdata[i];
        g_autofree char *library =
            strchr(name, '/') ? guest_file(name) :
            search_in(getenv("LD_LIBRARY_PATH"), origin, name) ?:
            search_in(info->run_path, origin, name) ?:
            search_loaders_cache(name) ?:
            search_in(guest_machine->library_path, origin, name);

        if (library) {
            add_with_needs(finder, library);
        } else {
            tool_fail(0, "%s: cannot find %s, which it needs", path, name);
        }
    }
}

static bool is_kernels(const char *directory)
{
    struct statfs volume;

    return !statfs(directory, &volume) &&
           (volume.f_type == PROC_SUPER_MAGIC || volume.f_type == SYSFS_MAGIC);
}

/* Links are not followed: in a root file system they would lead out of it. */
static void add_folder(Finder *finder, char *path)
{
    char *roots[] = { path, NULL };
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         NULL);
    FTSENT *entry;

    while ((entry = fts_read(walk))) {
        if (entry->fts_info == FTS_F) {
            lid_elf_free(add(finder, entry->fts_path));
        } else if (entry->fts_info == FTS_D && is_kernels(entry->fts_path)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR) {
            tool_fail(0, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    fts_close(walk);
}

/* Such a list, a package's say, also names folders and other files. */
static void add_listed_on_stdin(Finder *finder)
{
    g_autofree char *path = NULL;
    struct stat status;
    size_t size = 0;

    while (getline(&path, &size, stdin) > 0) {
        path[strcspn(path, "\n")] = '\0';
        if (!lstat(path, &status) && S_ISREG(status.st_mode)) {
            lid_elf_free(add(finder, path));
        }
    }
}

static void clear_object(void *object)
{
    g_free(((FoundObject *)object)->path);
}

GArray *find_objects(char **paths)
{
    g_autoptr(GArray) objects = g_array_new(false, false, sizeof(FoundObject));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal,
                                                       g_free, NULL);
    Finder finder = { objects, seen };

    g_array_set_clear_func(objects, clear_object);
    for (; *paths; paths++) {
        if (!strcmp(*paths, "-")) {
            add_listed_on_stdin(&finder);
        } else if (access(*paths, R_OK)) {
            tool_fail(0, "%s: %s", *paths, strerror(errno));
            return NULL;
        } else if (g_file_test(*paths, G_FILE_TEST_IS_DIR)) {
            add_folder(&finder, *paths);
        } else if (guest_of(*paths)) {
            guests_select(guest_of(*paths));
            add_with_needs(&finder, *paths);
        } else {
            tool_fail(0, "%s: skipped: it is not an %s program or library",
                      *paths, guests_names());
        }
    }
    return g_steal_pointer(&objects);
}
