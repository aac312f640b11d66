/*
 * qemu-lid fetch: gets the native builds of a guest's libraries
 *
 * This part knows the settings and the LIDs. The package managers are driven
 * from Python, in tools/fetch/.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "lid/host/host.h"
#include "linux-user/report/json.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/tool.h"

typedef struct Request {
    const char *guest;          /* or NULL if each path is to tell */
    char *host, *into, *sysroot;
    gboolean dry_run, json;
} Request;

static const char usage[] =
    "Usage: qemu-lid fetch [OPTION...] PATH...\n"
    "\n"
    "  --guest NAME       such as aarch64, if PATH does not settle that\n"
    "  --host ARCH        get builds for ARCH, and not for this machine\n"
    "  --into DIR         fill DIR, for -lid-libs, and not your own store\n"
    "  -L, --sysroot DIR  where a program's libraries are, as with -L\n"
    "  --dry-run          only say what would be fetched\n"
    "  --json             print JSON\n"
    "\n"
    "PATH is a program, a library, a root file system, a Python environment\n"
    "or a conda environment. Nothing in it is run. Each described library's\n"
    "package is got in the same version, with apt, pip, micromamba or conda.\n";

static const char start_python[] =
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from fetch.command import main; sys.exit(main(sys.argv[2], sys.argv[3:]))";

static bool is_inside(const char *directory, char **paths)
{
    g_autofree char *real = realpath(*directory ? directory : ".", NULL);

    for (; real && *paths; paths++) {
        g_autofree char *root = realpath(*paths, NULL);
        size_t length = strlen(root ?: "");

        if (root && !strncmp(real, root, length) &&
            (!real[length] || real[length] == '/')) {
            return true;
        }
    }
    return false;
}

/* An activated environment puts its own python3 and pip first. */
static char *search_path_outside(char **paths)
{
    g_auto(GStrv) directories = g_strsplit(getenv("PATH") ?: "", ":", -1);
    GString *kept = g_string_new(NULL);

    for (char **each = directories; *each; each++) {
        if (!is_inside(*each, paths)) {
            g_string_append_printf(kept, "%s:", *each);
        }
    }
    return g_string_free(g_string_append(kept, "/usr/bin"), false);
}

static void add_field(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, "\"%s\": ", name);
    lid_json_string(out, value ?: "");
    g_string_append(out, ", ");
}

static void add_libraries(GString *out, const LidCatalog *catalog)
{
    const char *separator = "";
    GHashTableIter iterator;
    void *name, *value;

    g_string_append(out, "\"libraries\": [");
    g_hash_table_iter_init(&iterator, catalog->by_soname);
    while (g_hash_table_iter_next(&iterator, &name, &value)) {
        const LidDescription *description = value;
        const LidLibrary *library = description->library;
        const LidFile *file = description->file;

        g_string_append_printf(out, "%s{", separator);
        add_field(out, "library", lid_string(file, library->soname));
        add_field(out, "group", lid_string(file, library->group));
        add_field(out, "package", lid_string(file, library->package));
        g_string_append(out, "\"pattern\": ");
        lid_json_string(out, name);
        g_string_append_c(out, '}');
        separator = ", ";
    }
    g_string_append_c(out, ']');
}

static char **python_command(const Request *request, const LidCatalog *catalog,
                             char **paths)
{
    g_autofree char *modules = location_of_part("tools");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) json = g_string_new("{");

    add_field(json, "guest", request->guest);
    add_field(json, "host", request->host ?: lid_host_abi.name);
    g_string_append_printf(json, "\"dry_run\": %s, \"json\": %s, ",
                           request->dry_run ? "true" : "false",
                           request->json ? "true" : "false");
    add_libraries(json, catalog);
    g_string_append_c(json, '}');

    /* Paths stay out of the JSON, which holds only UTF-8. */
    g_strv_builder_add_many(builder, "python3", "-I", "-B", "-c", start_python,
                            modules, json->str, request->into,
                            request->sysroot ?: settings.sysroot ?: "", NULL);
    g_strv_builder_addv(builder, (const char **)paths);
    return g_strv_builder_end(builder);
}

bool fetch_would_help(const LidCatalog *catalog, const char *library)
{
    g_autofree char *store = settings_user_store();
    Request request = {
        guest_machine->abi->name, .into = store, .dry_run = true, .json = true
    };
    char *paths[] = { (char *)library, NULL };
    g_auto(GStrv) command = store ? python_command(&request, catalog, paths) :
                                    NULL;
    g_autofree char *output = NULL;
    int status;

    return command &&
           g_spawn_sync(NULL, command, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                        NULL, &output, NULL, &status, NULL) &&
           !status && strstr(output, "\"status\": \"planned\"");
}

int fetch_command(int argc, char **argv)
{
    Request request = { };
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "host", 0, 0, G_OPTION_ARG_STRING, &request.host },
        { "into", 0, 0, G_OPTION_ARG_FILENAME, &request.into },
        { "sysroot", 'L', 0, G_OPTION_ARG_FILENAME, &request.sysroot },
        { "dry-run", 0, 0, G_OPTION_ARG_NONE, &request.dry_run },
        { "json", 0, 0, G_OPTION_ARG_NONE, &request.json },
        { }
    };
    g_autofree char *modules = location_of_part("tools");
    g_autoptr(LidCatalog) catalog = NULL;

    tool_parse_options(usage, options, false, &argc, &argv);
    if (argc < 2) {
        return tool_fail(TOOL_EXIT_USAGE, "name a program, a root file system "
                         "or an environment");
    }
    if (access(modules, F_OK)) {
        return tool_fail(EXIT_FAILURE, "a bundle cannot fetch; use the "
                         "installed qemu-lid, then 'bundle --libs'");
    }
    request.into = request.into ?: settings_user_store();
    if (!request.into) {
        return tool_fail(EXIT_FAILURE, "HOME is not set, so name a store with "
                         "--into");
    }
    if (request.sysroot) {
        settings_set_flag("L", request.sysroot, NULL);
        settings_finish(NULL);
    }
    /* A program tells which guest's sysroot the config files mean. */
    guests_select_for(argv[1]);
    request.guest = guests_one_is_named() ? guest_machine->abi->name : NULL;
    catalog = tool_catalog();
    if (!catalog) {
        return EXIT_FAILURE;
    }
    setenv("PATH", search_path_outside(argv + 1), true);
    execvp("python3", python_command(&request, catalog, argv + 1));
    return tool_fail(EXIT_FAILURE, "fetch needs python3: %s",
                     g_strerror(errno));
}
