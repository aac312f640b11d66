/*
 * qemu-lid profile: runs a program and shows where the time went
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include "linux-user/report/json.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/profile-data.h"
#include "tools/tool.h"

static const char usage[] =
    "Usage: qemu-lid profile [OPTION...] -- [EMULATOR-FLAG...] PROGRAM "
    "[ARG...]\n"
    "\n"
    "  --guest NAME       such as aarch64, if PROGRAM does not settle that\n"
    "  --json             print JSON\n"
    "  -o, --output FILE  write the profile to FILE, not to standard output\n"
    "\n"
    "The exit status is the program's.\n";

#define TEXT_GATES 10
#define JSON_GATES 100

static double seconds(uint64_t nanoseconds)
{
    return nanoseconds / 1e9;
}

static double percent(const Profile *profile, uint64_t nanoseconds)
{
    return 100.0 * nanoseconds / MAX(profile->total, 1);
}

static void add_time_line(GString *out, const Profile *profile,
                          uint64_t nanoseconds, const char *mode,
                          const char *name)
{
    if (nanoseconds) {
        g_string_append_printf(out, "%8.3f s %5.1f%%  %-9s %s\n",
                               seconds(nanoseconds),
                               percent(profile, nanoseconds), mode, name);
    }
}

static void add_text_times(GString *out, const Profile *profile)
{
    g_string_append_printf(out, "CPU time: %.3f s\n", seconds(profile->total));
    for (guint i = 0; i < profile->objects->len; i++) {
        const ProfileObject *object = profile->objects->pdata[i];

        add_time_line(out, profile, object->native, "native", object->name);
        add_time_line(out, profile, object->emulated, "emulated", object->name);
    }
    add_time_line(out, profile, profile->translation, "emulator",
                  "translating code");
    add_time_line(out, profile, profile->system, "emulator", "system calls");
    add_time_line(out, profile, profile->other, "other",
                  "start-up, exit, and the threads of native libraries");
}

static void add_text_calls(GString *out, const Profile *profile)
{
    const char *heading = "\n       calls    callbacks  by fault  library\n";

    for (guint i = 0; i < profile->objects->len; i++) {
        const ProfileObject *object = profile->objects->pdata[i];

        if (object->calls) {
            g_string_append_printf(out, "%s%12" PRIu64 " %12" PRIu64 " %9"
                                   PRIu64 "  %s\n", heading, object->calls,
                                   object->callbacks, object->faults,
                                   object->name);
            heading = "";
        }
    }
    for (guint i = 0; i < MIN(profile->gates->len, TEXT_GATES); i++) {
        const ProfileGate *gate = profile->gates->pdata[i];

        g_string_append_printf(out, "%s%12" PRIu64 "  %s (%s)\n",
                               i ? "" : "\nMost-called gates:\n", gate->calls,
                               gate->symbol, gate->soname);
    }
}

static void add_text_advice(GString *out, const Profile *profile)
{
    const char *heading = "\nWhat to do:\n";

    for (guint i = 0; i < profile->objects->len; i++) {
        const ProfileObject *object = profile->objects->pdata[i];

        if (!advice_is_empty(&object->advice)) {
            g_string_append_printf(out, "%s  %s, to win up to %.0f%% of the "
                                   "time\n", heading, object->name,
                                   percent(profile, object->emulated));
            advice_add_text(out, &object->advice);
            heading = "";
        }
    }
}

static void add_text(GString *out, const Profile *profile)
{
    const ProfileObject *best = profile_best_candidate(profile);

    add_text_times(out, profile);
    add_text_calls(out, profile);
    g_string_append_printf(out, "\nBlocks: %" PRIu64 " translated, %" PRIu64
                           " from the cache\n", profile->translated,
                           profile->from_cache);
    if (!best) {
        g_string_append(out, "No further LID would gain much.\n");
        return;
    }
    g_string_append_printf(out, "Most to gain: %s, %.0f%% of the time. It is "
                           "emulated: %s\n", best->name,
                           percent(profile, best->emulated),
                           best->reason ?: "no selected LID describes it");
    add_text_advice(out, profile);
}

static void add_json_object(GString *out, const Profile *profile,
                            const ProfileObject *object)
{
    g_string_append(out, "{\"name\": ");
    lid_json_string(out, object->name);
    g_string_append_printf(out, ", \"kind\": \"%s\", \"mode\": \"%s\", "
                           "\"emulated_seconds\": %.6f, \"native_seconds\": "
                           "%.6f, \"calls\": %" PRIu64 ", \"callbacks\": %"
                           PRIu64 ", \"faults\": %" PRIu64, object->kind,
                           object->is_native ? "native" : "emulated",
                           seconds(object->emulated), seconds(object->native),
                           object->calls, object->callbacks, object->faults);
    lid_json_field(out, "reason", object->reason);
    advice_add_json(out, &object->advice);
    if (!advice_is_empty(&object->advice)) {
        g_string_append_printf(out, ", \"share\": %.4f",
                               percent(profile, object->emulated) / 100);
    }
    g_string_append_c(out, '}');
}

static void add_json(GString *out, const Profile *profile, int status)
{
    const ProfileObject *best = profile_best_candidate(profile);

    g_string_append_printf(out, "{\"status\": %d, \"seconds\": {\"total\": "
                           "%.6f, \"translation\": %.6f, \"system\": %.6f, "
                           "\"other\": %.6f}, \"libraries\": [", status,
                           seconds(profile->total),
                           seconds(profile->translation),
                           seconds(profile->system), seconds(profile->other));
    for (guint i = 0; i < profile->objects->len; i++) {
        g_string_append(out, i ? ", " : "");
        add_json_object(out, profile, profile->objects->pdata[i]);
    }
    g_string_append(out, "], \"gates\": [");
    for (guint i = 0; i < MIN(profile->gates->len, JSON_GATES); i++) {
        const ProfileGate *gate = profile->gates->pdata[i];

        g_string_append(out, i ? ", {\"soname\": " : "{\"soname\": ");
        lid_json_string(out, gate->soname);
        g_string_append(out, ", \"symbol\": ");
        lid_json_string(out, gate->symbol);
        g_string_append_printf(out, ", \"calls\": %" PRIu64 "}", gate->calls);
    }
    g_string_append_printf(out, "], \"blocks\": {\"translated\": %" PRIu64
                           ", \"from_cache\": %" PRIu64 "}, \"most_to_gain\": ",
                           profile->translated, profile->from_cache);
    if (best) {
        lid_json_string(out, best->name);
    } else {
        g_string_append(out, "null");
    }
    g_string_append(out, "}\n");
}

static uint64_t timeval_nanoseconds(struct timeval time)
{
    return (time.tv_sec * G_USEC_PER_SEC + time.tv_usec) * 1000;
}

/* Returns the status as a shell would, or -1. */
static int run_program(char **words, const char *records, uint64_t *cpu_time)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = NULL;
    g_autofree char *found = NULL;
    struct rusage used;
    int status;
    GPid pid;

    if (words[0][0] != '-' && !strchr(words[0], '/')) {
        found = g_find_program_in_path(words[0]);
    }
    g_strv_builder_add_many(builder, guests_emulator(guest_machine),
                            "-profile", records, found ?: words[0], NULL);
    g_strv_builder_addv(builder, (const char **)words + 1);
    command = g_strv_builder_end(builder);
    if (!g_spawn_async(NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD |
                       G_SPAWN_CHILD_INHERITS_STDIN |
                       G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                       NULL, NULL, &pid, &error)) {
        return tool_fail(-1, "%s", error->message);
    }
    /* Ctrl-C ends the program, and its profile is still wanted. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    if (wait4(pid, &status, 0, &used) < 0) {
        return tool_fail(-1, "cannot wait: %s", g_strerror(errno));
    }
    *cpu_time = timeval_nanoseconds(used.ru_utime) +
                timeval_nanoseconds(used.ru_stime);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/*
 * Takes those of the emulator's flags that bear on the guest or the advice,
 * and returns the program, or NULL. The emulator reports any mistake.
 */
static const char *adopt_flags(char **words)
{
    static const char *const adopted[] = {
        "L", "lid", "lid-accept", "lid-libs", "lid-path", NULL
    };
    static const char *const without_value[] = {
        "jitdump", "lid-strict", "one-insn-per-tb", "perfmap", "strace", "",
        NULL
    };

    while (*words && **words == '-') {
        const char *name = *words + strspn(*words, "-");

        words++;
        if (*words && g_strv_contains(adopted, name)) {
            settings_set_flag(name, *words, NULL);
        }
        words += *words && !g_strv_contains(without_value, name);
    }
    settings_finish(NULL);
    return *words;
}

static bool choose_guest(char **words)
{
    const char *program = adopt_flags(words);
    g_autofree char *found = program && !strchr(program, '/') ?
                             g_find_program_in_path(program) : NULL;

    if (program) {
        guests_select_for(found ?: program);
    }
    return guests_check_emulator();
}

static void ask_for_advice(Profile *profile)
{
    Adviser adviser;

    if (!profile_best_candidate(profile) || !adviser_init(&adviser)) {
        return;
    }
    for (guint i = 0; i < profile->objects->len; i++) {
        ProfileObject *object = profile->objects->pdata[i];

        if (object->path && profile_is_candidate(profile, object)) {
            object->advice = advise(&adviser, object->path);
        }
    }
}

static int run_and_print(char **words, bool json, FILE *output)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Profile) profile = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    g_autofree char *records = NULL;
    int fd = g_file_open_tmp("qemu-lid-profile-XXXXXX", &path, &error);
    uint64_t cpu_time = 0;
    int status;

    if (fd < 0) {
        return tool_fail(EXIT_FAILURE, "%s", error->message);
    }
    close(fd);
    status = run_program(words, path, &cpu_time);
    g_file_get_contents(path, &records, NULL, NULL);
    unlink(path);
    if (status < 0) {
        return EXIT_FAILURE;
    }
    if (!records || !*records) {
        return tool_fail(status ?: EXIT_FAILURE, "there is no profile: the "
                         "program did not start, or was killed");
    }

    profile = profile_parse(records, cpu_time);
    ask_for_advice(profile);
    if (json) {
        add_json(out, profile, status);
    } else {
        add_text(out, profile);
    }
    if (fputs(out->str, output) < 0 || fflush(output)) {
        return tool_fail(EXIT_FAILURE, "cannot write the profile: %s",
                         g_strerror(errno));
    }
    return status;
}

int profile_command(int argc, char **argv)
{
    g_autofree char *path = NULL;
    gboolean json = false;
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "json", 0, 0, G_OPTION_ARG_NONE, &json },
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path },
        { }
    };
    FILE *output;

    tool_parse_options(usage, options, true, &argc, &argv);
    if (argc < 2) {
        return tool_fail(TOOL_EXIT_USAGE, "name a program after --");
    }
    if (!choose_guest(argv + 1)) {
        return EXIT_FAILURE;
    }
    output = path ? fopen(path, "we") : stdout;
    if (!output) {
        return tool_fail(EXIT_FAILURE, "cannot write %s: %s", path,
                         g_strerror(errno));
    }
    return run_and_print(argv + 1, json, output);
}
