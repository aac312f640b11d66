/*
 * qemu-lid's part of the command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/limits/limits.h"
#include "linux-user/limits/stack.h"
#include "linux-user/process/child-env.h"
#include "linux-user/process/child.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "linux-user/start/options.h"
#include "qemu-lid/lid-version.h"

void options_handled_elsewhere(const char *arg)
{
}

void options_print_version(void)
{
    printf("with qemu-lid " LID_VERSION "\n");
}

void options_print_defaults(void)
{
    if (guest_machine->default_cpu) {
        printf("QEMU_CPU        = %s (faster to emulate than max)\n",
               guest_machine->default_cpu);
    }
}

static G_NORETURN void exit_with(GError *error)
{
    error_report("%s", error->message);
    exit(EXIT_FAILURE);
}

bool options_are_absent(void)
{
    return location_from_binfmt();
}

char **options_begin(int argc, char **argv)
{
    const char *first = argc > 1 && !location_from_binfmt() ? argv[1] : "";

    limits_adopt();
    settings.inherited = !strcmp(first, "-inherit");
    return child_env_init(settings.inherited || !strcmp(first, "-handed-over"));
}

void options_note_variable(const char *flag, const char *variable,
                           const char *value)
{
    static const char *const not_inherited[] = {
        "g", "E", "U", "0", "p", NULL
    };
    g_autofree char *path = NULL;

    if (!strcmp(flag, "s")) {
        stack_size_is_fixed();
    }
    if (*variable && !settings_has_flag(flag) &&
        !g_strv_contains(not_inherited, flag)) {
        if (!strcmp(flag, "D")) {
            value = path = location_absolute(value, NULL);
        }
        child_inherit_flag(flag, variable, value);
    }
}

void options_note_flag(const char *flag, const char *variable,
                       const char *value)
{
    GError *error = NULL;

    if (settings_has_flag(flag) && !settings_set_flag(flag, value, &error)) {
        exit_with(error);
    }
    options_note_variable(flag, variable, value);
}

void options_finish(const char **sysroot, const char **cpu_model,
                    const char *log_file)
{
    GError *error = NULL;

    if (!settings_finish(&error)) {
        exit_with(error);
    }
    *sysroot = settings.sysroot ?: *sysroot;
    *cpu_model = settings.cpu ?: *cpu_model ?: guest_machine->default_cpu;
    child_init(*sysroot);

    /* Children append to the log that the first process starts. */
    if (log_file && !settings.inherited && truncate(log_file, 0) < 0) {
        /* It is new, or a device. */
    }
}
