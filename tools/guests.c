/*
 * Choosing the guest that a command is about, and finding its emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <unistd.h>
#include "lid/host/host.h"
#include "linux-user/process/program.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/tool.h"

/* Each ends in NULL. */
static const GuestMachine **all, **installed, *named[2];

const GuestMachine *guest_machine;

/* Finds a program in an installation, or else in a build tree. */
static const char *find_emulator(const GuestMachine *guest, const char *suffix)
{
    g_autofree char *name =
        g_strconcat("bin/", guest->installed_name, suffix, NULL);
    g_autofree char *built = g_strconcat(guest->stock_name, suffix, NULL);
    g_autofree char *in_prefix = location_in_prefix(name);
    g_autofree char *beside = location_beside_self(built);
    g_autofree char *parts = location_in_prefix(PREFIX_PARTS);

    /* In an installation, the stock name may be the distribution's QEMU. */
    return g_intern_string(access(in_prefix, X_OK) && access(parts, F_OK) ?
                           beside : in_prefix);
}

const char *guests_emulator(const GuestMachine *guest)
{
    return find_emulator(guest, "");
}

const char *guests_static_emulator(const GuestMachine *guest)
{
    const char *path = find_emulator(guest, "-static");

    return access(path, X_OK) ? NULL : path;
}

static bool is_installed(const GuestMachine *guest)
{
    return !access(guests_emulator(guest), X_OK);
}

bool guests_check_emulator(void)
{
    const char *name = guest_machine->name;

    if (is_installed(guest_machine)) {
        return true;
    }
    if (!guests_is_default() && guest_machine->abi == &lid_host_abi) {
        return tool_fail(false, "an %s host runs %s programs itself, so "
                         "qemu-lid has no emulator for them there", name, name);
    }
    return tool_fail(false, "%s programs need %s, which is not installed", name,
                     guests_emulator(guest_machine));
}

void guests_init(void)
{
    GPtrArray *known = g_ptr_array_new(), *found = g_ptr_array_new();

#define ADD(name, key_prefix) g_ptr_array_add(known, (void *)&guest_##name);
    GUEST_LIST(ADD)
    for (guint i = 0; i < known->len; i++) {
        if (!i || is_installed(known->pdata[i])) {
            g_ptr_array_add(found, known->pdata[i]);
        }
    }
    g_ptr_array_add(known, NULL);
    g_ptr_array_add(found, NULL);
    all = (const GuestMachine **)g_ptr_array_free(known, false);
    installed = (const GuestMachine **)g_ptr_array_free(found, false);
    guest_machine = all[0];
}

void guests_select(const GuestMachine *guest)
{
    if (guest != guest_machine) {
        guest_machine = guest;
        /* Any mistake in the settings has been reported already. */
        settings_finish(NULL);
    }
}

bool guests_is_default(void)
{
    return guest_machine == all[0];
}

gboolean guests_parse_option(const char *option, const char *name, void *unused,
                             GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (const GuestMachine *const *guest = all; *guest; guest++) {
        if (!strcmp(name, (*guest)->abi->name) ||
            !strcmp(name, (*guest)->name)) {
            named[0] = *guest;
            guests_select(*guest);
            return true;
        }
        g_string_append_printf(known, " %s", (*guest)->abi->name);
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "no such guest: '%s'; the guests are:%s", name, known->str);
    return false;
}

bool guests_one_is_named(void)
{
    return named[0];
}

const GuestMachine *const *guests_in_use(void)
{
    return named[0] ? named : installed;
}

const char *guests_names(void)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const GuestMachine *const *guest = guests_in_use(); *guest; guest++) {
        g_string_append_printf(names, "%s%s", names->len ? " or " : "",
                               (*guest)->name);
    }
    return g_intern_string(names->str);
}

static bool is_selected_guests(const char *name)
{
    g_autofree char *path = program_host_path(settings.sysroot, name);
    g_auto(Program) script = PROGRAM_INIT;
    char *no_arguments[] = { NULL };
    ProgramRequest request = {
        AT_FDCWD, name, 0, no_arguments, settings.sysroot
    };
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_guests = fd >= 0 && program_is_guest(fd);

    if (fd >= 0) {
        close(fd);
    }
    return is_guests || (!program_resolve(&request, &script) && script.fd >= 0);
}

bool guests_select_for(const char *program)
{
    const GuestMachine *before = guest_machine;

    for (const GuestMachine *const *guest = named[0] ? named : all; *guest;
         guest++) {
        guests_select(*guest);
        if (is_selected_guests(program)) {
            return true;
        }
    }
    guests_select(before);
    return false;
}
