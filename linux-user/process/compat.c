/*
 * The guest's 32-bit programs, which a second emulator beside this one runs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/process/child-mask.h"
#include "linux-user/process/compat.h"
#include "linux-user/process/way-back.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"

static char *quoted(GPtrArray *words)
{
    GString *text = g_string_new(WAY_BACK "=");

    for (guint i = 0; i < words->len; i++) {
        g_autofree char *word = g_shell_quote(words->pdata[i]);

        g_string_append_printf(text, "%s ", word);
    }
    return g_string_free(text, false);
}

/* QEMU's -E ends a variable at a comma. */
static char **move_variables(char **envp, GStrvBuilder *command,
                             GPtrArray *way_back)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_autofree char *variable = quoted(way_back);

    for (char **entry = envp; *entry; entry++) {
        bool is_hosts = child_mask_is_for_loader(*entry) ||
                        g_str_has_prefix(*entry, "QEMU_");

        if (is_hosts && strchr(*entry, '=') && !strchr(*entry, ',')) {
            g_strv_builder_add_many(command, "-E", *entry, NULL);
        } else if (!g_str_has_prefix(*entry, WAY_BACK "=")) {
            g_strv_builder_add(kept, *entry);
        }
    }
    g_strv_builder_add(kept, variable);
    g_strv_builder_add_many(command, "-U", WAY_BACK, NULL);
    return g_strv_builder_end(kept);
}

char **compat_command(const Program *program, GSList *launcher,
                      const char *sysroot, GPtrArray *way_back, char ***envp)
{
    g_autofree char *emulator = location_beside_self(guest_machine.compat_name);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *cpu = NULL;

    if (access(emulator, X_OK) || !settings_trusts(emulator)) {
        return NULL;
    }
    for (GSList *word = launcher; word; word = word->next) {
        g_strv_builder_add(command, word->data);
    }
    cpu = guest_compat_cpu(cpu_env(thread_cpu), settings.cpu);
    g_strv_builder_add_many(command, emulator, "-cpu", cpu, "-L", sysroot,
                            NULL);
    *envp = move_variables(*envp, command, way_back);
    g_strv_builder_add_many(command, "-0", program->argv->pdata[0], "--",
                            program->path, NULL);
    for (guint i = 1; i < program->argv->len; i++) {
        g_strv_builder_add(command, program->argv->pdata[i]);
    }
    return g_strv_builder_end(command);
}
