/*
 * Where this program is installed, and whose files it may trust
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <glib.h>
#include <link.h>
#include <linux/binfmts.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include "linux-user/guest/machine.h"
#include "linux-user/settings/location.h"

static bool has_interpreter(void)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);

    for (unsigned long i = 0; i < getauxval(AT_PHNUM); i++) {
        if (segments[i].p_type == PT_INTERP) {
            return true;
        }
    }
    return false;
}

bool location_is_static(void)
{
    static int is_static = -1;

    if (is_static < 0) {
        is_static = !has_interpreter();
    }
    return is_static;
}

bool location_from_binfmt(void)
{
    errno = 0;
    getauxval(AT_EXECFD);
    return !errno || (getauxval(AT_FLAGS) & AT_FLAGS_PRESERVE_ARGV0);
}

static bool kernel_reports_argv0(void)
{
    unsigned major = 0, minor = 0;
    struct utsname system;

    uname(&system);
    sscanf(system.release, "%u.%u", &major, &minor);
    return major > 5 || (major == 5 && minor >= 12);
}

bool location_would_miss_argv0(const char *interpreter)
{
    return !g_str_has_prefix(basename(interpreter),
                             guest_machine->installed_name) &&
           !kernel_reports_argv0();
}

bool location_has_original_argv0(const char *interpreter)
{
    return (getauxval(AT_FLAGS) & AT_FLAGS_PRESERVE_ARGV0) ||
           (location_from_binfmt() && !kernel_reports_argv0() &&
            !location_would_miss_argv0(interpreter));
}

/* Then /proc/self/exe is the loader, as in the host bundle. */
static bool started_by_running_loader(void)
{
    return !getauxval(AT_BASE) && !location_is_static();
}

static char *find_self(void)
{
    const char *name = program_invocation_name;
    char *path = NULL;

    if (!started_by_running_loader()) {
        path = g_file_read_link("/proc/self/exe", NULL);
    }
    if (!strchr(name, '/')) {
        name = (const char *)getauxval(AT_EXECFN) ?: name;
    }
    return path ?: realpath(name, NULL) ?: location_absolute(name, NULL);
}

const char *location_self(void)
{
    static char *self;

    if (!self) {
        self = find_self();
    }
    return self;
}

char *location_beside_self(const char *name)
{
    g_autofree char *directory = g_path_get_dirname(location_self());

    return g_build_filename(directory, name, NULL);
}

char *location_in_prefix(const char *name)
{
    g_autofree char *directory = g_path_get_dirname(location_self());
    g_autofree char *prefix = g_path_get_dirname(directory);

    return g_build_filename(prefix, name, NULL);
}

char *location_of_part(const char *name)
{
    g_autofree char *built = location_beside_self(name);
    g_autofree char *installed = g_build_filename(PREFIX_PARTS, name, NULL);

    return g_file_test(built, G_FILE_TEST_EXISTS) ? g_steal_pointer(&built) :
           location_in_prefix(installed);
}

char *location_xdg(const char *variable, const char *fallback)
{
    const char *directory = getenv(variable);
    const char *home = getenv("HOME");

    if (directory && g_path_is_absolute(directory)) {
        return g_strdup(directory);
    }
    if (home && g_path_is_absolute(home)) {
        return g_build_filename(home, fallback, NULL);
    }
    return NULL;
}

char *location_absolute(const char *path, const char *base)
{
    g_autofree char *cwd = NULL;

    if (g_path_is_absolute(path)) {
        return g_strdup(path);
    }
    if (!base) {
        base = cwd = g_get_current_dir();
    }
    /* Not g_canonicalize_filename: "link/.." must keep its meaning. */
    return g_build_filename(base, path + 2 * g_str_has_prefix(path, "./"),
                            NULL);
}

static bool only_root_can_change(const char *path, bool is_ancestor)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *link = NULL;
    g_autofree char *target = NULL;
    struct stat st;

    if (lstat(path, &st) < 0 || st.st_uid != 0 ||
        (strcmp(parent, path) && !only_root_can_change(parent, true))) {
        return false;
    }
    if (!S_ISLNK(st.st_mode)) {
        /* Others cannot replace root's entries in a sticky directory. */
        return !(st.st_mode & (S_IWGRP | S_IWOTH)) ||
               (is_ancestor && (st.st_mode & S_ISVTX));
    }
    link = g_file_read_link(path, NULL);
    if (!link || stat(path, &st) < 0) {
        return false;
    }
    target = location_absolute(link, parent);
    return only_root_can_change(target, is_ancestor);
}

bool location_is_roots(const char *path)
{
    return g_path_is_absolute(path) && only_root_can_change(path, false);
}
