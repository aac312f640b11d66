/*
 * qemu-lid's options
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_H
#define LINUX_USER_SETTINGS_H

typedef struct Settings {
    char **lids;            /* what -lid names; NULL-terminated */
    char **lid_path;        /* with the built-in directories last */
    bool lid_strict;
    char *tb_cache;         /* a directory, "off", or NULL for the default */
    char *report;           /* an absolute path, or NULL */
    bool secure;            /* set-uid: trust only what root owns */
} Settings;

extern Settings settings;

void settings_add_lids(const char *arg);
void settings_add_lid_path(const char *arg);
void settings_set_lid_strict(const char *arg);
void settings_set_tb_cache(const char *arg);
void settings_set_report(const char *arg);

/* Fills in what the options left out. */
void settings_finish(void);

#define SETTINGS_ARGUMENTS                                                  \
    { "lid", "", true, settings_add_lids, "lid",                            \
      "run the libraries of a LID file or name natively; 'auto', 'none'" }, \
    { "lid-path", "", true, settings_add_lid_path, "dirs",                  \
      "search 'dirs' for LIDs first" },                                     \
    { "lid-strict", "QEMU_LID_STRICT", false, settings_set_lid_strict, "",  \
      "exit if a selected library cannot run natively" },                   \
    { "tb-cache", "QEMU_TB_CACHE", true, settings_set_tb_cache, "dir|off",  \
      "keep translated code in 'dir'" },                                    \
    { "report", "QEMU_REPORT", true, settings_set_report, "file",           \
      "append a line of JSON for each process to 'file'" },

#endif
