/*
 * Carrying the guest's environment through an exec of the emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "elf.h"
#include "qemu.h"
#include "linux-user/process/child-env.h"
#include "linux-user/process/child-mask.h"
#include "linux-user/settings/settings.h"

static GPtrArray *loader_variables;     /* the host's, at start */
static GPtrArray *qemu_variables;       /* the guest's, at start */

static bool is_for_qemu(const char *entry)
{
    return g_str_has_prefix(entry, "QEMU_");
}

static bool needs_mask(const char *entry)
{
    return child_mask_hides_from_loader(entry) || is_for_qemu(entry);
}

/* As glibc does with its own, so that they reach no privileged child. */
static void drop_qemu_variables(void)
{
    char **kept = environ;

    for (char **entry = environ; *entry; entry++) {
        if (!is_for_qemu(*entry)) {
            *kept++ = *entry;
        }
    }
    *kept = NULL;
}

char **child_env_init(bool masked)
{
    GPtrArray *guest = g_ptr_array_new();

    if (qemu_getauxval(AT_SECURE)) {
        drop_qemu_variables();
    }
    loader_variables = g_ptr_array_new();
    qemu_variables = g_ptr_array_new();

    for (char **entry = environ; *entry; entry++) {
        char *variable = *entry;

        if (child_mask_is_for_loader(variable)) {
            g_ptr_array_add(loader_variables, variable);
        }
        if (masked && g_str_has_prefix(variable, CHILD_MASK)) {
            variable += strlen(CHILD_MASK);
        } else if (settings.inherited && needs_mask(variable)) {
            continue;
        }
        if (is_for_qemu(variable)) {
            g_ptr_array_add(qemu_variables, variable);
        }
        g_ptr_array_add(guest, variable);
    }
    g_ptr_array_add(guest, NULL);
    return (char **)g_ptr_array_free(guest, false);
}

/*
 * "QEMU_LID=none program" in an emulated shell should work. QEMU_VERSION is
 * left out, as it is far more often a build script's own variable.
 */
static bool guest_set_option(const char *entry)
{
    return is_for_qemu(entry) && !settings.secure &&
           !g_str_has_prefix(entry, "QEMU_VERSION=") &&
           !g_ptr_array_find_with_equal_func(qemu_variables, entry,
                                             g_str_equal, NULL);
}

char **child_env_pack(char *const *envp, bool may_set_options)
{
    GPtrArray *host = g_ptr_array_new();

    for (char *const *entry = envp; *entry; entry++) {
        g_ptr_array_add(host, g_strconcat(needs_mask(*entry) ? CHILD_MASK : "",
                                          *entry, NULL));
        if (may_set_options && guest_set_option(*entry)) {
            g_ptr_array_add(host, g_strdup(*entry));
        }
    }
    for (int i = 0; i < loader_variables->len; i++) {
        g_ptr_array_add(host, g_strdup(loader_variables->pdata[i]));
    }
    g_ptr_array_add(host, NULL);
    return (char **)g_ptr_array_free(host, false);
}
