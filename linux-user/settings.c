/*
 * qemu-lid's options
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "elf.h"
#include "linux-user/settings.h"

Settings settings;

static void append(char ***list, char *item)
{
    guint length = *list ? g_strv_length(*list) : 0;

    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = item;
    (*list)[length + 1] = NULL;
}

static void append_all(char ***list, const char *text, const char *separator)
{
    g_auto(GStrv) items = g_strsplit(text ?: "", separator, -1);

    for (char **item = items; *item; item++) {
        if (**item) {
            append(list, g_strdup(*item));
        }
    }
}

void settings_add_lids(const char *arg)
{
    append(&settings.lids, g_strdup(arg));
}

void settings_add_lid_path(const char *arg)
{
    append_all(&settings.lid_path, arg, ":");
}

void settings_set_lid_strict(const char *arg)
{
    settings.lid_strict = !arg || (*arg && strcmp(arg, "0"));
}

void settings_set_tb_cache(const char *arg)
{
    g_free(settings.tb_cache);
    settings.tb_cache = *arg ? g_strdup(arg) : NULL;
}

void settings_set_report(const char *arg)
{
    g_free(settings.report);
    settings.report = *arg ? g_canonicalize_filename(arg, NULL) : NULL;
}

void settings_finish(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);

    settings.secure = qemu_getauxval(AT_SECURE);
    if (!settings.lids) {
        append_all(&settings.lids, getenv("QEMU_LID"), ",");
    }
    if (!settings.lids) {
        settings_add_lids("auto");
    }
    settings_add_lid_path(getenv("QEMU_LID_PATH"));
    if (self) {
        g_autofree char *directory = g_path_get_dirname(self);

        append(&settings.lid_path, g_build_filename(directory, "libs", NULL));
    }
}
