/*
 * qemu-lid explain: which of a program's libraries would run natively
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include "linux-user/report/json.h"
#include "lid/judge/verdict.h"
#include "linux-user/process/program.h"
#include "linux-user/settings/settings.h"
#include "tools/advice.h"
#include "tools/guests.h"
#include "tools/needed.h"
#include "tools/tool.h"

static const char usage[] =
    "Usage: qemu-lid explain [OPTION...] PROGRAM\n"
    "\n"
    "  --guest NAME       such as aarch64, if PROGRAM does not settle that\n"
    "  --json             print JSON\n"
    "  -L, --sysroot DIR  as the emulator's -L\n"
    "  --lid LID          as the emulator's -lid\n"
    "  --lid-path DIRS    as the emulator's -lid-path\n"
    "  --lid-libs DIRS    as the emulator's -lid-libs\n"
    "  --lid-accept NAME  as the emulator's -lid-accept\n"
    "\n"
    "PROGRAM may also be a script or a library. Libraries that it loads with\n"
    "dlopen are not listed; 'qemu-lid profile' shows those.\n";

typedef struct Explanation {
    const char *mode;           /* "native", "emulated" or "missing" */
    const char *lid;
    char *reason;
    char *fix;
    char *note;
    Advice advice;
} Explanation;

static void clear_explanation(Explanation *explanation)
{
    g_free(explanation->reason);
    g_free(explanation->fix);
    g_free(explanation->note);
    advice_clear(&explanation->advice);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, clear_explanation)

static char *fix_for(const char *reason, const LidDescription *description,
                     const char *guest_path)
{
    const char *package =
        lid_string(description->file, description->library->package);
    g_autofree char *library =
        g_strconcat(*package ? "package " : "",
                    *package ? package : lid_soname(description), NULL);

    if (strstr(reason, "host cannot load")) {
        return g_strdup_printf("install %s on the host", library);
    }
    if (strstr(reason, "host lacks") || strstr(reason, "is older than")) {
        return g_strdup_printf("upgrade the host's %s to the guest's version "
                               "or a later one", library);
    }
    if (strstr(reason, "the builds differ") || strstr(reason, "cannot tell") ||
        strstr(reason, "has been fetched")) {
        return g_strdup("give the host the same build as the guest's");
    }
    if (strstr(reason, "the program uses")) {
        return g_strdup("none, short of changing the program");
    }
    return g_strdup_printf("update the LID; 'lidc check %s --against %s' "
                           "lists what it lacks", description->file->path,
                           guest_path);
}

static void explain_undescribed(Explanation *explanation, const char *soname,
                                const char *path, const Adviser *adviser)
{
    const LidDescription *unselected =
        adviser->installed ? lid_catalog_find(adviser->installed, soname)
                            : NULL;

    if (unselected) {
        explanation->reason = g_strdup("its LID is not selected");
        explanation->fix = g_strdup_printf("add -lid auto, or -lid %s",
                                           unselected->file->path);
    } else {
        explanation->reason = g_strdup("no LID describes it");
        explanation->fix = g_strdup_printf("install or write one: 'lidc import "
                                           "HEADER --against %s'", path);
    }
}

/* A stateless library goes native function by function. */
static char *describe_share(const LidVerdict *verdict, const LidFile *file)
{
    g_autoptr(GString) lacking = g_string_new(NULL);
    int native = 0, missing = 0;

    for (guint i = 0; i < verdict->matches->len; i++) {
        const LidMatch *match = &g_array_index(verdict->matches, LidMatch, i);

        if (match->symbol->stub == LID_NONE ||
            (match->symbol->flags & LID_SYMBOL_VARIABLE)) {
            continue;
        }
        if (lid_verdict_resolve(verdict, file, match)) {
            native++;
        } else if (!missing++) {
            g_string_printf(lacking, "; host lacks %s", match->export.name);
        }
    }
    if (missing > 1) {
        g_string_append_printf(lacking, " and %d more", missing - 1);
    }
    return g_strdup_printf("%d function%s; the rest is emulated%s", native,
                           native == 1 ? "" : "s", lacking->str);
}

static void explain(Explanation *explanation, const NeededLibrary *library,
                    const Adviser *adviser)
{
    g_autoptr(LidElf) elf = library->path ? lid_elf_open(library->path) : NULL;
    g_autoptr(LidVerdict) verdict = NULL;
    const LidDescription *description;
    const char *soname;

    explanation->mode = elf ? "emulated" : "missing";
    if (!elf) {
        explanation->reason = g_strdup("the guest's loader cannot find it");
        explanation->fix = g_strdup_printf("install its %s package, or name "
                                           "the sysroot with -L",
                                           guest_machine->name);
        return;
    }
    soname = lid_library_name(elf, library->path);
    description = lid_catalog_find(adviser->selected, soname);
    if (!description) {
        explain_undescribed(explanation, soname, library->path, adviser);
        return;
    }
    explanation->lid = description->file->path;
    verdict = lid_verdict_new(&adviser->judge, description, elf, library->path,
                              true);
    if (verdict->reason) {
        explanation->reason = g_strdup(verdict->reason);
        explanation->fix = fix_for(verdict->reason, description, library->path);
        return;
    }
    explanation->mode = "native";
    if (description->library->flags & LID_LIBRARY_STATELESS) {
        explanation->note = describe_share(verdict, description->file);
    }
}

static void add_json(GString *out, const NeededLibrary *library,
                     const Explanation *explanation)
{
    g_string_append(out, "{\"soname\": ");
    lid_json_string(out, library->soname);
    lid_json_field(out, "path", library->path);
    lid_json_field(out, "mode", explanation->mode);
    lid_json_field(out, "lid", explanation->lid);
    lid_json_field(out, "note", explanation->note);
    lid_json_field(out, "reason", explanation->reason);
    lid_json_field(out, "fix", explanation->fix);
    advice_add_json(out, &explanation->advice);
    g_string_append_c(out, '}');
}

static void add_text(GString *out, const NeededLibrary *library,
                     const Explanation *explanation)
{
    const char *detail = explanation->reason ?: explanation->note;

    g_string_append_printf(out, "  %-9s %s%s%s\n", explanation->mode,
                           library->soname, detail ? ": " : "", detail ?: "");
    if (explanation->fix) {
        g_string_append_printf(out, "%12sfix: %s\n", "", explanation->fix);
    }
}

static void print_libraries(const char *program, const GPtrArray *libraries,
                            const Adviser *adviser, bool json)
{
    g_autoptr(GString) out = g_string_new(json ? "{\"program\": " : program);
    g_autoptr(GString) ending = g_string_new(NULL);

    if (json) {
        lid_json_string(out, program);
        g_string_append(out, ", \"libraries\": [");
    } else {
        g_string_append(out, libraries->len ? "\n" : " needs no shared "
                        "library, so all of it is emulated\n");
    }
    for (guint i = 0; i < libraries->len; i++) {
        const NeededLibrary *library = libraries->pdata[i];
        g_auto(Explanation) explanation = { };

        explain(&explanation, library, adviser);
        if (explanation.reason && library->path) {
            explanation.advice = advise(adviser, library->path);
        }
        g_string_append(out, json && i ? ", " : "");
        (json ? add_json : add_text)(out, library, &explanation);
        if (!advice_is_empty(&explanation.advice)) {
            g_string_append_printf(ending, "  %s\n", library->soname);
            advice_add_text(ending, &explanation.advice);
        }
    }
    if (json) {
        g_string_append(out, "]}\n");
    } else if (ending->len) {
        g_string_append_printf(out, "\nWhat to do ('qemu-lid profile' shows "
                               "what each would win):\n%s", ending->str);
    }
    fputs(out->str, stdout);
}

/* Returns the ELF file behind @name, or NULL after saying why. */
static char *find_elf(const char *name)
{
    g_autofree char *path = program_host_path(settings.sysroot, name);
    g_auto(Program) script = PROGRAM_INIT;
    char *no_arguments[] = { NULL };
    ProgramRequest request = {
        AT_FDCWD, name, 0, no_arguments, settings.sysroot
    };
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_guest;

    if (fd < 0) {
        tool_fail(0, "%s: %s", name, g_strerror(errno));
        return NULL;
    }
    is_guest = program_is_guest(fd);
    close(fd);
    if (!is_guest && (program_resolve(&request, &script) || script.fd < 0)) {
        tool_fail(0, "%s is not an %s program, nor a script for one", path,
                  guests_names());
        return NULL;
    }
    return realpath(is_guest ? path : script.path, NULL);
}

static gboolean set_option(const char *name, const char *value, void *unused,
                           GError **error)
{
    name += strspn(name, "-");
    return settings_set_flag(strcmp(name, "sysroot") ? name : "L", value,
                             error) && settings_finish(error);
}

int explain_command(int argc, char **argv)
{
    gboolean json = false;
    const int raw = G_OPTION_FLAG_FILENAME;
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "json", 0, 0, G_OPTION_ARG_NONE, &json },
        { "sysroot", 'L', raw, G_OPTION_ARG_CALLBACK, set_option },
        { "lid", 0, raw, G_OPTION_ARG_CALLBACK, set_option },
        { "lid-path", 0, raw, G_OPTION_ARG_CALLBACK, set_option },
        { "lid-libs", 0, raw, G_OPTION_ARG_CALLBACK, set_option },
        { "lid-accept", 0, raw, G_OPTION_ARG_CALLBACK, set_option },
        { }
    };
    Adviser adviser;
    g_autoptr(GPtrArray) libraries = NULL;
    g_autoptr(LidElf) elf = NULL;
    g_autofree char *program = NULL;
    g_autofree char *found = NULL;

    /* People will spell these as the emulator does. */
    for (int i = 1; i < argc; i++) {
        if (g_str_has_prefix(argv[i], "-lid")) {
            argv[i] = g_strconcat("-", argv[i], NULL);
        }
    }
    tool_parse_options(usage, options, false, &argc, &argv);
    if (argc != 2) {
        return tool_fail(TOOL_EXIT_USAGE, "name one program to explain");
    }
    if (!strchr(argv[1], '/') && access(argv[1], F_OK)) {
        found = g_find_program_in_path(argv[1]);
    }
    guests_select_for(found ?: argv[1]);
    if (guests_check_emulator() && adviser_init(&adviser)) {
        program = find_elf(found ?: argv[1]);
    }
    libraries = program ? needed_libraries(program, settings.sysroot) : NULL;
    if (!libraries) {
        return EXIT_FAILURE;
    }
    adviser.judge.program = elf = lid_elf_open(program);
    print_libraries(program, libraries, &adviser, json);
    return EXIT_SUCCESS;
}
