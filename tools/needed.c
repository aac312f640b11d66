/*
 * Finding the libraries that a guest program needs
 *
 * Only the guest's loader knows its own search rules, so it is asked, as by
 * ldd. The program itself does not run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/elf/elf.h"
#include "linux-user/process/program.h"
#include "tools/guests.h"
#include "tools/needed.h"
#include "tools/tool.h"

static void free_library(void *data)
{
    NeededLibrary *library = data;

    g_free(library->soname);
    g_free(library->path);
    g_free(library);
}

static char *ask_loader(const char *loader, const char *program,
                        const char *sysroot)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *host_loader = program_host_path(sysroot, loader);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = NULL;
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    int status;

    g_strv_builder_add_many(builder, guests_emulator(guest_machine),
                            "-lid", "none", "-tb-cache", "off",
                            "-report", "off", "-L", sysroot ?: "/",
                            "-E", "LD_TRACE_LOADED_OBJECTS=1", host_loader,
                            NULL);
    /* glibc's --list stops at a missing library; musl has nothing else. */
    if (!strstr(loader, "ld-linux")) {
        g_strv_builder_add(builder, "--list");
    }
    g_strv_builder_add(builder, program);
    command = g_strv_builder_end(builder);

    if (!g_spawn_sync(NULL, command, NULL, 0, NULL, NULL, &output, &errors,
                      &status, &error)) {
        tool_fail(0, "%s", error->message);
    } else if (status && !strstr(output, " => ")) {
        tool_fail(0, "%s cannot list the libraries of %s: %s%s", loader,
                  program, g_strchomp(errors), g_strchomp(output));
    } else {
        return g_steal_pointer(&output);
    }
    return NULL;
}

/* "NAME => PATH (ADDRESS)", "NAME => not found" or "PATH (ADDRESS)" */
static void add_line(GPtrArray *libraries, char *line, const char *loader,
                     const char *sysroot)
{
    char *address = g_strrstr(line, " (0x");
    char *arrow = strstr(line, " => ");
    NeededLibrary *library;

    if (address) {
        *address = '\0';
    }
    if (arrow) {
        *arrow = '\0';
    }
    if (!strcmp(line, loader) || !(arrow || (address && strchr(line, '/')))) {
        return;
    }
    library = g_new0(NeededLibrary, 1);
    library->soname = g_path_get_basename(line);
    if (address) {
        const char *path = arrow ? arrow + strlen(" => ") : line;

        library->path = program_host_path(sysroot, path);
    }
    g_ptr_array_add(libraries, library);
}

GPtrArray *needed_libraries(const char *program, const char *sysroot)
{
    g_autoptr(GPtrArray) libraries =
        g_ptr_array_new_with_free_func(free_library);
    g_autoptr(LidElf) elf = lid_elf_open(program);
    g_autofree char *listing = NULL;
    g_auto(GStrv) lines = NULL;
    const char *loader;

    if (!elf || !lid_elf_info(elf)->needed->len) {
        return g_steal_pointer(&libraries);
    }
    loader = lid_elf_info(elf)->interpreter ?: guest_machine->loader;
    listing = ask_loader(loader, program, sysroot);
    if (!listing) {
        return NULL;
    }
    lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        add_line(libraries, g_strstrip(*line), loader, sysroot);
    }
    return g_steal_pointer(&libraries);
}
