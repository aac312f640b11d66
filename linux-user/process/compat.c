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
#include "linux-user/process/words.h"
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
static char **move_variables(char **envp, GPtrArray *command,
                             GPtrArray *way_back)
{
    GPtrArray *kept = g_ptr_array_new();
    g_autofree char *variable = quoted(way_back);

    for (char **entry = envp; *entry; entry++) {
        bool is_hosts = child_mask_is_for_loader(*entry) ||
                        g_str_has_prefix(*entry, "QEMU_");

        if (is_hosts && strchr(*entry, '=') && !strchr(*entry, ',')) {
            words_add(command, "-E", *entry);
        } else if (!g_str_has_prefix(*entry, WAY_BACK "=")) {
            words_add(kept, *entry);
        }
    }
    words_add(kept, variable);
    words_add(command, "-U", WAY_BACK);
    return words_end(kept);
}

char **compat_command(const Program *program, GSList *launcher,
                      const char *sysroot, GPtrArray *way_back, char ***envp)
{
    g_autofree char *emulator =
        location_beside_self(guest_machine->compat_name);
    g_autofree char *cpu = NULL;
    GPtrArray *command;

    if (access(emulator, X_OK) || !settings_trusts(emulator)) {
        return NULL;
    }
    command = g_ptr_array_new();
    for (GSList *word = launcher; word; word = word->next) {
        words_add(command, word->data);
    }
    cpu = guest_compat_cpu(cpu_env(thread_cpu), settings.cpu);
    words_add(command, emulator, "-cpu", cpu, "-L", sysroot);
    *envp = move_variables(*envp, command, way_back);
    words_add(command, "-0", program->argv->pdata[0], "--", program->path);
    for (guint i = 1; i < program->argv->len; i++) {
        words_add(command, program->argv->pdata[i]);
    }
    return words_end(command);
}
