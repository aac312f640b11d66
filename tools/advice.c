/*
 * What a user can do about a library that is emulated
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/format/sonames.h"
#include "linux-user/report/json.h"
#include "linux-user/settings/judging.h"
#include "linux-user/settings/settings.h"
#include "tools/advice.h"
#include "tools/tool.h"

void advice_clear(Advice *advice)
{
    g_free(advice->fetch);
    g_free(advice->install);
    g_free(advice->setting);
}

bool adviser_init(Adviser *adviser)
{
    g_autoptr(GString) ignored = g_string_new(NULL);
    char *all[] = { "auto", NULL };

    adviser->judge = judging_from_settings();
    adviser->selected = tool_catalog();
    adviser->installed = tool_find_lids(all, ignored);
    return adviser->selected;
}

static char *shell_word(const char *text)
{
    return *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS
                                 "_+-./:@")] ?
           g_strdup(text) : g_shell_quote(text);
}

static char *fetch_line(const char *path)
{
    g_autofree char *library = shell_word(path);
    g_autofree char *root = shell_word(settings.sysroot ?: "");

    return g_strconcat("qemu-lid fetch ", settings.sysroot ? "-L " : "",
                       settings.sysroot ? root : "",
                       settings.sysroot ? " " : "", library, NULL);
}

/* A -lid flag replaces what the variable and the files select. */
static char *selecting_flags(const char *lid)
{
    GString *flags = g_string_new(NULL);
    g_autofree char *last = shell_word(lid);

    for (char **each = settings.lids; *each; each++) {
        g_autofree char *word = shell_word(*each);

        if (strcmp(*each, "none")) {
            g_string_append_printf(flags, "-lid %s ", word);
        }
    }
    g_string_append_printf(flags, "-lid %s", last);
    return g_string_free(flags, false);
}

static Advice advise_unselected(const Adviser *adviser, const LidElf *elf,
                                const char *path)
{
    GPtrArray *files = adviser->installed ? adviser->installed->files : NULL;
    const char *soname = lid_library_name(elf, path);

    for (guint i = 0; files && i < files->len; i++) {
        LidDescription description = {
            files->pdata[i], lid_file_library(files->pdata[i], soname), soname
        };
        g_autoptr(LidVerdict) verdict = description.library ?
            lid_verdict_new(&adviser->judge, &description, elf, path, true) :
            NULL;

        if (verdict && !verdict->reason) {
            return (Advice) {
                .setting = selecting_flags(description.file->path)
            };
        }
    }
    return (Advice) { };
}

static bool accepting_helps(const Adviser *adviser, const char *name,
                            const LidDescription *description,
                            const LidElf *elf, const char *path)
{
    char *accepted[] = { (char *)name, NULL };
    LidJudge lenient = adviser->judge;
    g_autoptr(LidVerdict) verdict = NULL;

    lenient.accepted = accepted;
    verdict = lid_verdict_new(&lenient, description, elf, path, true);
    return !verdict->reason;
}

Advice advise(const Adviser *adviser, const char *path)
{
    g_autoptr(LidElf) elf = lid_elf_open(path);
    const LidDescription *description = elf ?
        lid_catalog_find(adviser->selected, lid_library_name(elf, path)) : NULL;
    g_autoptr(LidVerdict) verdict = NULL;
    const char *group, *package;
    Advice advice = { };

    if (!description) {
        return elf ? advise_unselected(adviser, elf, path) : advice;
    }
    verdict = lid_verdict_new(&adviser->judge, description, elf, path, true);
    if (!verdict->reason || strstr(verdict->reason, "the program uses") ||
        strstr(verdict->reason, "the LID does not describe")) {
        return advice;
    }
    group = lid_string(description->file, description->library->group);
    package = lid_string(description->file, description->library->package);
    if (fetch_would_help(adviser->selected, path)) {
        advice.fetch = fetch_line(path);
    }
    if (*package && !verdict->fetched &&
        strstr(verdict->reason, "host cannot load")) {
        advice.install = g_strdup(package);
    }
    if (accepting_helps(adviser, group, description, elf, path)) {
        g_autofree char *word = shell_word(group);

        advice.setting = g_strconcat("-lid-accept ", word, NULL);
    }
    return advice;
}

void advice_add_text(GString *out, const Advice *advice)
{
    const char *joiner = "";

    if (advice->fetch) {
        g_string_append_printf(out, "    run: %s\n", advice->fetch);
        joiner = "or ";
    }
    if (advice->install) {
        g_string_append_printf(out, "    %sinstall on the host: %s\n", joiner,
                               advice->install);
        joiner = "or ";
    }
    if (advice->setting) {
        g_string_append_printf(out, "    %s%sadd: %s\n", joiner,
                               g_str_has_prefix(advice->setting, "-lid-acc") ?
                               "if other results will do, " : "",
                               advice->setting);
    }
}

void advice_add_json(GString *out, const Advice *advice)
{
    lid_json_field(out, "fetch", advice->fetch);
    lid_json_field(out, "install", advice->install);
    lid_json_field(out, "setting", advice->setting);
}
