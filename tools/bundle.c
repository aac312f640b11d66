/*
 * qemu-lid bundle: gathers what the emulator needs in a foreign root
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include "lid/elf/elf.h"
#include "lid/host/host.h"
#include "lid/judge/catalog.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/tool.h"

static const char usage[] =
    "Usage: qemu-lid bundle [--guest NAME] [--libs STORE] DIR\n"
    "\n"
    "  --guest NAME  carry that guest's emulator alone, such as aarch64\n"
    "  --libs STORE  also carry what 'qemu-lid fetch' has put in STORE\n"
    "\n"
    "Makes DIR, with the emulators, the selected LIDs, and this machine's\n"
    "loader and libraries. It works from any place in any root file system.\n";

static const char tool_script[] =
    "#!/bin/sh\n"
    "bundle=$(dirname \"$0\")/..\n"
    "exec \"$bundle/" BUNDLE_LOADER "\" --library-path \"$bundle/lib\" \\\n"
    "    \"$bundle/" BUNDLE_PROGRAMS "/qemu-lid\" \"$@\"\n";

typedef struct Bundle {
    const char *root;
    GError *error;              /* the first; nothing is written after it */
} Bundle;

static void write_file(Bundle *bundle, const char *directory, const char *name,
                       const char *data, size_t size, int mode)
{
    g_autofree char *path = g_build_filename(bundle->root, directory, name,
                                             NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    if (!bundle->error && access(path, F_OK) < 0) {
        g_mkdir_with_parents(parent, 0755);
        g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE,
                                 mode, &bundle->error);
    }
}

static void copy_program(Bundle *bundle, const char *directory,
                         const char *name, const char *source)
{
    g_autoptr(GMappedFile) file =
        bundle->error ? NULL : g_mapped_file_new(source, false, &bundle->error);

    if (file) {
        write_file(bundle, directory, name, g_mapped_file_get_contents(file),
                   g_mapped_file_get_length(file), 0755);
    }
}

/* Modules are in the directories beside a library that its file names. */
static void copy_modules(Bundle *bundle, const char *library, const LidElf *elf)
{
    g_autofree char *parent = g_path_get_dirname(library);
    g_autofree char *base = g_path_get_basename(parent);
    g_autofree char *marker = g_strconcat("/", base, "/", NULL);
    size_t size;
    const char *text = g_bytes_get_data(lid_elf_bytes(elf), &size);
    const char *end = text + size;

    while ((text = memmem(text, end - text, marker, strlen(marker)))) {
        const char *start = text += strlen(marker);
        g_autofree char *name = g_strndup(start, MIN(end - start, NAME_MAX));
        g_autofree char *source = g_build_filename(parent, name, NULL);
        g_autofree char *target = g_build_filename("lib", name, NULL);
        g_autoptr(GDir) directory = g_ascii_isalnum(*name) &&
                                    !strchr(name, '/') ?
                                    g_dir_open(source, 0, NULL) : NULL;
        const char *module;

        while (directory && (module = g_dir_read_name(directory))) {
            g_autofree char *path = g_build_filename(source, module, NULL);

            if (g_str_has_suffix(module, ".so")) {
                copy_program(bundle, target, module, path);
            }
        }
    }
}

/* Copies @soname and what it needs, from wherever the loader finds them. */
static bool copy_library(Bundle *bundle, const char *soname)
{
    g_autofree char *copy = g_build_filename(bundle->root, "lib", soname, NULL);
    g_autoptr(LidElf) elf = NULL;
    struct link_map *map;
    void *handle;

    if (bundle->error || !access(copy, F_OK)) {
        return true;
    }
    handle = strchr(soname, '/') ? NULL : dlopen(soname, RTLD_LAZY);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map)) {
        return false;
    }
    copy_program(bundle, "lib", soname, map->l_name);
    elf = lid_elf_open(map->l_name);
    /* The C library's are for iconv, which the emulator does not use. */
    if (elf && !lid_elf_info(elf)->interpreter) {
        copy_modules(bundle, map->l_name, elf);
    }
    for (guint i = 0; elf && i < lid_elf_info(elf)->needed->len; i++) {
        copy_library(bundle, lid_elf_info(elf)->needed->pdata[i]);
    }
    return true;
}

static void copy_dynamic_program(Bundle *bundle, const char *name,
                                 const char *source)
{
    g_autoptr(LidElf) elf = lid_elf_open(source);
    const LidElfInfo *info = elf ? lid_elf_info(elf) : NULL;

    copy_program(bundle, BUNDLE_PROGRAMS, name, source);
    if (info && info->interpreter) {
        copy_program(bundle, "", BUNDLE_LOADER, info->interpreter);
        for (guint i = 0; i < info->needed->len; i++) {
            copy_library(bundle, info->needed->pdata[i]);
        }
    }
}

static void copy_lid(Bundle *bundle, const LidFile *file)
{
    g_autofree char *base = g_path_get_basename(file->path);
    g_autofree char *name = NULL;
    size_t size;
    const char *data = g_bytes_get_data(file->bytes, &size);

    if (strrchr(base, '.')) {
        *strrchr(base, '.') = '\0';
    }
    name = g_strconcat(base, LID_COMPILED_SUFFIX, NULL);
    write_file(bundle, "share/qemu-lid/libs", name, data, size, 0644);

    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        const char *soname = lid_string(file, file->libraries[i].soname);

        if (!copy_library(bundle, soname) &&
            !(file->libraries[i].flags & LID_LIBRARY_VARIANT)) {
            tool_fail(0, "this machine has no %s, so it will stay emulated",
                      soname);
        }
    }
}

static void copy_tree(Bundle *bundle, const char *target, const char *source)
{
    g_autoptr(GDir) directory =
        bundle->error ? NULL : g_dir_open(source, 0, &bundle->error);
    const char *name;

    while (directory && (name = g_dir_read_name(directory))) {
        g_autofree char *path = g_build_filename(source, name, NULL);
        g_autofree char *inner = g_build_filename(target, name, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            copy_tree(bundle, inner, path);
        } else {
            copy_program(bundle, target, name, path);
        }
    }
}

static void copy_store(Bundle *bundle, const char *store)
{
    g_autofree char *source = g_build_filename(store, lid_host_abi.name, NULL);
    g_autofree char *target = g_build_filename(PREFIX_STORE, lid_host_abi.name,
                                               NULL);

    copy_tree(bundle, target, source);
}

static void copy_emulator(Bundle *bundle, const GuestMachine *guest)
{
    const char *name = guest->installed_name;
    const char *launcher = guests_static_emulator(guest);
    g_autofree char *alias = g_build_filename(bundle->root, "bin",
                                              guest->stock_name, NULL);

    if (launcher) {
        copy_program(bundle, "bin", name, launcher);
        if (!bundle->error && symlink(name, alias) < 0) {
            copy_program(bundle, "bin", guest->stock_name, launcher);
        }
    }
    copy_dynamic_program(bundle, name, guests_emulator(guest));
}

static void fill(Bundle *bundle, const LidCatalog *catalog)
{
    g_autofree char *newer_libc = location_of_part(NEWER_LIBC);

    for (const GuestMachine *const *guest = guests_in_use(); *guest; guest++) {
        copy_emulator(bundle, *guest);
    }
    copy_dynamic_program(bundle, "qemu-lid", location_self());
    write_file(bundle, "bin", "qemu-lid", tool_script, -1, 0755);
    copy_program(bundle, PREFIX_PARTS, NEWER_LIBC, newer_libc);
    /* Libraries that were built for an older glibc still name these. */
    copy_library(bundle, LIBPTHREAD_SO);
    copy_library(bundle, LIBDL_SO);
    copy_library(bundle, LIBRT_SO);
    /* glibc loads this by itself when a thread exits or is cancelled. */
    copy_library(bundle, "libgcc_s.so.1");
    for (guint i = 0; i < catalog->files->len; i++) {
        copy_lid(bundle, catalog->files->pdata[i]);
    }
}

static bool is_empty_directory(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);

    return directory && !g_dir_read_name(directory);
}

int bundle_make(const char *directory, const char *store)
{
    g_autoptr(LidCatalog) catalog = NULL;
    Bundle bundle = { directory };

    if (!guests_check_emulator()) {
        return EXIT_FAILURE;
    }
    if (!guests_static_emulator(guest_machine)) {
        return tool_fail(EXIT_FAILURE, "a bundle needs the static emulator, "
                         "which this installation lacks");
    }
    catalog = tool_catalog();
    if (!catalog) {
        return EXIT_FAILURE;
    }
    umask(022);
    if (g_mkdir_with_parents(bundle.root, 0755) < 0) {
        return tool_fail(EXIT_FAILURE, "cannot make %s: %s", bundle.root,
                         g_strerror(errno));
    }
    if (!is_empty_directory(bundle.root)) {
        return tool_fail(EXIT_FAILURE, "%s is not empty", bundle.root);
    }
    if (store) {
        copy_store(&bundle, store);
    }
    fill(&bundle, catalog);
    return bundle.error ? tool_fail(EXIT_FAILURE, "%s", bundle.error->message)
                        : EXIT_SUCCESS;
}

int bundle_command(int argc, char **argv)
{
    g_autofree char *store = NULL;
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "libs", 0, 0, G_OPTION_ARG_FILENAME, &store },
        { }
    };

    tool_parse_options(usage, options, false, &argc, &argv);
    if (argc != 2) {
        return tool_fail(TOOL_EXIT_USAGE, "name the directory to make");
    }
    return bundle_make(argv[1], store);
}
