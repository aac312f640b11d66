/*
 * qemu-lid containers: gives every container the bundle and the system cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>
#include "lid/host/host.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tcg/store/store.h"
#include "tools/containers/engines.h"
#include "tools/containers/tree.h"
#include "tools/tool.h"

#define STATE "/var/lib/qemu-lid"
#define BUNDLE STATE "/bundle"
#define DRAFT STATE "/bundle.new"

#define EXIT_INACTIVE 3

static const char usage[] =
    "Usage: qemu-lid containers COMMAND [OPTION...]\n"
    "\n"
    "  install             make a bundle, and have Podman mount it and the\n"
    "                      system cache in every container; Docker does so\n"
    "                      with --device " CDI_DEVICE "\n"
    "  update              after an install, copy the host's libraries again\n"
    "  remove              undo install\n"
    "  status              say what is installed; exit with 3 if nothing is\n"
    "  compile ARCHIVE...  store the code of images in the system cache, from\n"
    "                      what an engine saves or exports; - is the input\n"
    "\n"
    "  --json              status and compile: print JSON\n"
    "  --max-size SIZE     compile: the cache's limit, such as 500M or 2G\n";

static bool exists(const char *path)
{
    return !access(path, F_OK);
}

/* Lasts until this process ends. */
static bool take_lock(void)
{
    int fd;

    if (geteuid()) {
        return tool_fail(false, "this needs root");
    }
    umask(022);
    if (!tree_make_directory(STATE)) {
        return false;
    }
    fd = open(STATE "/lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return (fd >= 0 && !flock(fd, LOCK_EX)) ||
           tool_fail(false, "cannot lock " STATE ": %s", g_strerror(errno));
}

/* A container cannot tell the host's root from its other users, so we must. */
static bool prepare_cache(const char *dir)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    TbcError error;

    if (!dir) {
        return tool_fail(false, "the system cache is off, so there is none to "
                         "share");
    }
    if (!g_utf8_validate(dir, -1, NULL)) {
        return tool_fail(false, "the system cache's name must be in UTF-8");
    }
    if (!tbc_store_create(dir, 0755, &error) ||
        !tbc_store_open(&store, dir, 0, &error)) {
        return tool_fail(false, "%s: %s", dir, error.message);
    }
    return location_is_roots(dir) ||
           tool_fail(false, "%s: users other than root could replace it", dir);
}

/* Their content is mounted on them. */
static bool make_mount_points(void)
{
    const size_t prefix = strlen(CONTAINER_BUNDLE);
    g_autofree char *hosts = g_strconcat(DRAFT, &CONTAINER_HOSTS_CACHE[prefix],
                                         NULL);
    g_autofree char *own = g_strconcat(DRAFT, &CONTAINER_OWN_CACHES[prefix],
                                       NULL);

    return tree_make_directory(hosts) && tree_make_directory(own);
}

/* After a crash, a renamed file must not turn out empty. */
static bool flush_draft(void)
{
    int fd = open(DRAFT, O_RDONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && !syncfs(fd)) ||
              tool_fail(false, "cannot write " DRAFT ": %s", g_strerror(errno));

    close(fd);
    return ok;
}

static bool renew_bundle(void)
{
    g_autofree char *fetched = g_build_filename(SYSTEM_STORE, lid_host_abi.name,
                                                NULL);
    bool ok = tree_remove(DRAFT) &&
              !bundle_make(DRAFT, exists(fetched) ? SYSTEM_STORE : NULL) &&
              make_mount_points() && flush_draft() &&
              tree_replace(BUNDLE, DRAFT);

    return tree_remove(DRAFT) && ok;
}

static bool install(void)
{
    return take_lock() && prepare_cache(settings.tb_cache_system) &&
           renew_bundle() &&
           engines_configure(BUNDLE, settings.tb_cache_system);
}

/* Containers that exist start only if what they mount does, so that stays. */
static bool uninstall(void)
{
    if (!exists(BUNDLE) && !exists(CDI_SPEC) && !exists(PODMAN_DROP_IN)) {
        return true;
    }
    return take_lock() && engines_unconfigure() && tree_remove(DRAFT) &&
           make_mount_points() && tree_replace(BUNDLE, DRAFT);
}

static int print_status(bool json)
{
    const char *cache = settings.tb_cache_system;
    const char *state = !exists(CDI_SPEC) ? "not installed" :
                        exists(BUNDLE "/" BUNDLE_LOADER) && cache &&
                        exists(cache) ? "installed" : "broken";
    bool is_default = exists(PODMAN_DROP_IN);

    if (json) {
        printf("{\"state\": \"%s\", \"device\": \"" CDI_DEVICE "\", "
               "\"podman_default\": %s}\n", state,
               is_default ? "true" : "false");
    } else if (strcmp(state, "installed")) {
        printf("containers: %s; run 'qemu-lid containers install'\n", state);
    } else {
        printf("containers: installed\npodman: %s\ndocker: %s\n",
               is_default ? "needs no flags" : "not set up; none, or too old",
               "needs --device " CDI_DEVICE);
    }
    return strcmp(state, "installed") ? EXIT_INACTIVE : EXIT_SUCCESS;
}

/* Python unpacks the archives, and then runs the command after them. */
static int compile(char **archives, bool json, const char *max_size)
{
    g_autofree char *script = location_of_part("tools/containers/images.py");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) command = NULL;

    if (!archives[0]) {
        return tool_fail(TOOL_EXIT_USAGE, "name an archive, as in 'podman save "
                         "IMAGE | qemu-lid containers compile -'");
    }
    if (!exists(script)) {
        return tool_fail(EXIT_FAILURE, "a bundle cannot do this; use the "
                         "host's qemu-lid");
    }
    if (geteuid()) {
        return tool_fail(EXIT_FAILURE, "this needs root");
    }
    g_strv_builder_add_many(builder, "python3", "-I", "-B", script, NULL);
    g_strv_builder_addv(builder, (const char **)archives);
    g_strv_builder_add_many(builder, "--", location_self(), "cache", "compile",
                            "--system", NULL);
    if (json) {
        g_strv_builder_add(builder, "--json");
    }
    if (max_size) {
        g_strv_builder_add_many(builder, "--max-size", max_size, NULL);
    }
    command = g_strv_builder_end(builder);
    /* Containers do not see root's own store of fetched libraries. */
    g_setenv("XDG_DATA_HOME", "/nonexistent", true);
    execvp(command[0], command);
    return tool_fail(EXIT_FAILURE, "compile needs python3: %s",
                     g_strerror(errno));
}

int containers_command(int argc, char **argv)
{
    g_autofree char *max_size = NULL;
    gboolean json = false;
    const GOptionEntry options[] = {
        { "json", 0, 0, G_OPTION_ARG_NONE, &json },
        { "max-size", 0, 0, G_OPTION_ARG_FILENAME, &max_size },
        { }
    };
    const char *action;

    tool_parse_options(usage, options, false, &argc, &argv);
    if (argc > 1 && !strcmp(argv[1], "compile")) {
        return compile(argv + 2 + !g_strcmp0(argv[2], "--"), json, max_size);
    }
    action = argc == 2 ? argv[1] : "";
    if (!strcmp(action, "install")) {
        return install() ? print_status(json) : EXIT_FAILURE;
    }
    if (!strcmp(action, "update")) {
        return !exists(CDI_SPEC) || install() ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (!strcmp(action, "remove")) {
        return uninstall() ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (!strcmp(action, "status")) {
        return print_status(json);
    }
    return tool_fail(TOOL_EXIT_USAGE, "containers takes one of install, "
                     "update, remove, status and compile");
}
