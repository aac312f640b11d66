/*
 * The files that tell container engines what to mount
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include "linux-user/report/json.h"
#include "linux-user/settings/location.h"
#include "tools/containers/engines.h"
#include "tools/containers/tree.h"
#include "tools/tool.h"

#define READ_ONLY "\"bind\", \"ro\", \"nosuid\", \"nodev\""
#define IN_MEMORY "\"nosuid\", \"nodev\", \"mode=1777\", \"size=256m\""

/* Older ones stop at the drop-in, or take a build's device for a path. */
#define OLDEST_PODMAN_MAJOR 5
#define OLDEST_PODMAN_MINOR 4

/* Podman looks for a container's devices again each time that it starts. */
#define STAND_IN_SPEC "/etc/cdi/qemu-lid-removed.json"

static const char spec_head[] =
    "{\n"
    "  \"cdiVersion\": \"0.6.0\",\n"
    "  \"kind\": \"" CDI_KIND "\",\n"
    "  \"annotations\": "
    "{\"org.mobyproject.buildkit.device.autoallow\": \"true\"},\n"
    "  \"devices\": [{\"name\": \"" CDI_NAME "\", "
    "\"containerEdits\": {\"mounts\": [";

static const char spec_tail[] = "\n  ]}}]\n}\n";

static const char drop_in[] =
    "# Written by 'qemu-lid containers', which replaces any changes.\n"
    "[containers]\n"
    "devices = [\"" CDI_DEVICE "\", {append = true}]\n";

static bool write_file(const char *path, const char *text)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;

    return tree_make_directory(directory) &&
           (g_file_set_contents(path, text, -1, &error) ||
            tool_fail(false, "%s", error->message));
}

static void add_mount(GString *spec, const char *type, const char *source,
                      const char *target, const char *options)
{
    g_string_append(spec, "\n    {\"hostPath\": ");
    lid_json_string(spec, source);
    g_string_append_printf(spec, ", \"containerPath\": \"%s\",\n"
                           "     \"type\": \"%s\", \"options\": [%s]}",
                           target, type, options);
}

static bool write_spec(const char *bundle, const char *cache)
{
    g_autoptr(GString) spec = g_string_new(spec_head);

    add_mount(spec, "bind", bundle, CONTAINER_BUNDLE, READ_ONLY);
    g_string_append_c(spec, ',');
    add_mount(spec, "bind", cache, CONTAINER_HOSTS_CACHE, READ_ONLY);
    g_string_append_c(spec, ',');
    add_mount(spec, "tmpfs", "tmpfs", CONTAINER_OWN_CACHES, IN_MEMORY);
    g_string_append(spec, spec_tail);
    return tree_remove(STAND_IN_SPEC) && write_file(CDI_SPEC, spec->str);
}

/* A device must change something, so this one is an empty directory. */
static bool write_stand_in(void)
{
    g_autoptr(GString) spec = g_string_new(spec_head);

    add_mount(spec, "tmpfs", "tmpfs", CONTAINER_BUNDLE, "\"ro\"");
    g_string_append(spec, spec_tail);
    return write_file(STAND_IN_SPEC, spec->str);
}

static bool podman_takes_drop_in(void)
{
    const char *command[] = { "podman", "--version", NULL };
    g_autofree char *output = NULL;
    unsigned major = 0, minor = 0;

    if (!g_spawn_sync(NULL, (char **)command, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &output, NULL, NULL, NULL)) {
        return false;
    }
    sscanf(output, "%*s version %u.%u", &major, &minor);
    return major > OLDEST_PODMAN_MAJOR ||
           (major == OLDEST_PODMAN_MAJOR && minor >= OLDEST_PODMAN_MINOR) ||
           tool_fail(false, "this Podman is older than %d.%d, so its defaults "
                     "are left alone", OLDEST_PODMAN_MAJOR,
                     OLDEST_PODMAN_MINOR);
}

bool engines_configure(const char *bundle, const char *cache)
{
    return write_spec(bundle, cache) &&
           (podman_takes_drop_in() ? write_file(PODMAN_DROP_IN, drop_in)
                                   : tree_remove(PODMAN_DROP_IN));
}

/* Podman starts nothing while its default device has no spec. */
bool engines_unconfigure(void)
{
    return tree_remove(PODMAN_DROP_IN) && tree_remove(CDI_SPEC) &&
           write_stand_in();
}
