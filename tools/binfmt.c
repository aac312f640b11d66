/*
 * qemu-lid binfmt: registers the emulator with binfmt_misc
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include "linux-user/process/program.h"
#include "linux-user/report/json.h"
#include "linux-user/settings/location.h"
#include "tools/guests.h"
#include "tools/tool.h"

#define DEFAULT_MOUNT "/proc/sys/fs/binfmt_misc"

static const char usage[] =
    "Usage: qemu-lid binfmt install | remove | status [OPTION...]\n"
    "\n"
    "  --guest NAME        whose programs; aarch64 for arm64 ones\n"
    "  --interpreter FILE  install: register FILE as the emulator\n"
    "  --json              status: print JSON\n"
    "  --mount DIR         where binfmt_misc is mounted\n"
    "\n"
    "status exits with 0 if the kernel starts qemu-lid, and otherwise 3.\n";

#define EXIT_INACTIVE 3

typedef struct Binfmt {
    const char *name;           /* of our entry */
    const char *mount;
    const char *interpreter;
    bool json;
} Binfmt;

typedef struct BinfmtEntry {
    char *text;
    bool enabled;
    char *interpreter;
    char *flags;
} BinfmtEntry;

static void clear_entry(BinfmtEntry *entry)
{
    g_free(entry->text);
    g_free(entry->interpreter);
    g_free(entry->flags);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BinfmtEntry, clear_entry)

static char *field(const char *text, const char *label)
{
    const char *start = strstr(text, label);

    start = start ? start + strlen(label) : "";
    return g_strndup(start, strcspn(start, "\n"));
}

static bool read_entry(const Binfmt *binfmt, const char *name,
                       BinfmtEntry *entry)
{
    g_autofree char *path = g_build_filename(binfmt->mount, name, NULL);

    if (!g_file_get_contents(path, &entry->text, NULL, NULL)) {
        return false;
    }
    entry->enabled = g_str_has_prefix(entry->text, "enabled");
    entry->interpreter = field(entry->text, "\ninterpreter ");
    entry->flags = field(entry->text, "\nflags: ");
    return true;
}

static bool is_mounted(const Binfmt *binfmt)
{
    g_autofree char *path = g_build_filename(binfmt->mount, "register", NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static int write_control(const Binfmt *binfmt, const char *name,
                         const char *text)
{
    g_autofree char *path = g_build_filename(binfmt->mount, name, NULL);
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    int error = fd < 0 || write(fd, text, strlen(text)) < 0 ? errno : 0;

    if (fd >= 0) {
        close(fd);
    }
    return !error ? EXIT_SUCCESS :
           tool_fail(EXIT_FAILURE, "cannot write %s: %s%s", path,
                     g_strerror(error), geteuid() ? "; this needs root" : "");
}

/* A user namespace's own mount leaves the machine's programs alone. */
static bool is_private(const Binfmt *binfmt)
{
    g_autofree char *map = NULL;
    unsigned long count = 0;

    return strcmp(binfmt->mount, DEFAULT_MOUNT) &&
           g_file_get_contents("/proc/self/uid_map", &map, NULL, NULL) &&
           sscanf(map, "%*u %*u %lu", &count) == 1 && count != G_MAXUINT32;
}

static int check_interpreter(const Binfmt *binfmt, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_guests, matches;

    if (fd < 0 || access(path, X_OK) < 0) {
        return tool_fail(EXIT_FAILURE, "cannot run %s: %s", path,
                         g_strerror(errno));
    }
    is_guests = program_is_guest(fd);
    matches = program_matches_binfmt(fd);
    close(fd);

    if (matches || (is_guests && !is_private(binfmt))) {
        return tool_fail(EXIT_FAILURE, "refusing to install on an %s host: "
                         "every program, the emulator included, would be sent "
                         "to %s; --guest names another guest",
                         guest_machine->name, path);
    }
    if (strpbrk(path, ":\n")) {
        return tool_fail(EXIT_FAILURE, "the interpreter's path may not contain "
                         "':' or a line break");
    }
    if (!is_private(binfmt) && !location_is_roots(path)) {
        tool_fail(0, "warning: %s will run set-uid programs, but users other "
                  "than root can change it", path);
    }
    return EXIT_SUCCESS;
}

static int remove_entry(const Binfmt *binfmt)
{
    g_auto(BinfmtEntry) entry = { };

    return read_entry(binfmt, binfmt->name, &entry) ?
           write_control(binfmt, binfmt->name, "-1") : EXIT_SUCCESS;
}

static int install_entry(const Binfmt *binfmt)
{
    g_autofree char *path =
        location_absolute(binfmt->interpreter ?:
                          guests_static_emulator(guest_machine) ?:
                          guests_emulator(guest_machine), NULL);
    const char *flags = location_would_miss_argv0(path) ? "OCF" : "POCF";
    uint16_t machine = guest_machine->abi->machine;
    g_autofree char *rule =
        g_strdup_printf(":%s:M::" BINFMT_MAGIC ":" BINFMT_MASK ":%s:%s",
                        binfmt->name, machine & 0xff, machine >> 8,
                        path, flags);
    int status = binfmt->interpreter || guests_check_emulator() ?
                 check_interpreter(binfmt, path) : EXIT_FAILURE;

    if (!status && !is_mounted(binfmt)) {
        return tool_fail(EXIT_FAILURE, "binfmt_misc is not mounted; run "
                         "'mount -t binfmt_misc binfmt_misc %s'",
                         binfmt->mount);
    }
    /* The kernel holds the old file open, so an entry is always renewed. */
    return status ?: remove_entry(binfmt) ?:
           write_control(binfmt, "register", rule);
}

/* Other enabled entries for the guest, such as Debian's qemu-user-static. */
static GPtrArray *find_rivals(const Binfmt *binfmt)
{
    GPtrArray *rivals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(binfmt->mount, 0, NULL);
    g_autofree char *magic =
        g_strdup_printf("^magic 7f454c4602.{26}%04x",
                        GUINT16_TO_BE(guest_machine->abi->machine));
    const char *name;

    while (directory && (name = g_dir_read_name(directory))) {
        g_auto(BinfmtEntry) entry = { };

        if (strcmp(name, binfmt->name) && read_entry(binfmt, name, &entry) &&
            entry.enabled &&
            g_regex_match_simple(magic, entry.text, G_REGEX_MULTILINE, 0)) {
            g_ptr_array_add(rivals, g_strdup(name));
        }
    }
    return rivals;
}

static void print_json(const char *state, const BinfmtEntry *entry,
                       const GPtrArray *rivals)
{
    g_autoptr(GString) out = g_string_new("{\"state\": ");

    lid_json_string(out, state);
    if (entry->text) {
        g_string_append(out, ", \"interpreter\": ");
        lid_json_string(out, entry->interpreter);
        g_string_append(out, ", \"flags\": ");
        lid_json_string(out, entry->flags);
    }
    g_string_append(out, ", \"other_entries\": [");
    for (guint i = 0; i < rivals->len; i++) {
        g_string_append(out, i ? ", " : "");
        lid_json_string(out, rivals->pdata[i]);
    }
    printf("%s]}\n", out->str);
}

static int print_status(const Binfmt *binfmt)
{
    g_autoptr(GPtrArray) rivals = find_rivals(binfmt);
    g_auto(BinfmtEntry) entry = { };
    g_auto(BinfmtEntry) all = { };
    const char *state = "enabled";

    if (!read_entry(binfmt, "status", &all)) {
        state = "not mounted";
    } else if (!read_entry(binfmt, binfmt->name, &entry)) {
        state = "not installed";
    } else if (!entry.enabled || !all.enabled) {
        state = "disabled";
    }

    if (binfmt->json) {
        print_json(state, &entry, rivals);
    } else {
        printf("binfmt_misc: %s\n", state);
        if (entry.text) {
            printf("interpreter: %s\nflags: %s\n", entry.interpreter,
                   entry.flags);
        }
        for (guint i = 0; i < rivals->len; i++) {
            printf("%s also takes %s programs; the latest entry wins\n",
                   (char *)rivals->pdata[i], guest_machine->name);
        }
    }
    return strcmp(state, "enabled") ? EXIT_INACTIVE : EXIT_SUCCESS;
}

int binfmt_command(int argc, char **argv)
{
    g_autofree char *mount = NULL;
    g_autofree char *interpreter = NULL;
    gboolean json = false;
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "interpreter", 0, 0, G_OPTION_ARG_FILENAME, &interpreter },
        { "json", 0, 0, G_OPTION_ARG_NONE, &json },
        { "mount", 0, 0, G_OPTION_ARG_FILENAME, &mount },
        { }
    };
    const char *action;
    Binfmt binfmt;

    tool_parse_options(usage, options, false, &argc, &argv);
    binfmt = (Binfmt) {
        guests_is_default() ? "qemu-lid" : guest_machine->installed_name,
        mount ?: DEFAULT_MOUNT, interpreter, json
    };
    action = argc == 2 ? argv[1] : "";

    if (!strcmp(action, "install")) {
        return install_entry(&binfmt);
    }
    if (!strcmp(action, "remove")) {
        return remove_entry(&binfmt);
    }
    if (!strcmp(action, "status")) {
        return print_status(&binfmt);
    }
    return tool_fail(TOOL_EXIT_USAGE,
                     "binfmt takes one of install, remove and status");
}
