/*
 * qemu-lid's settings, from flags, variables and config files
 *
 * The qemu-lid tool shares this, so it uses no QEMU headers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_SETTINGS_H
#define LINUX_USER_SETTINGS_SETTINGS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Paths are absolute, and NULL for "off". Lists end in NULL. */
typedef struct Settings {
    char **lids;
    char **lid_path;            /* with the built-in directories last */
    char **lid_libs;            /* with the user's own store last */
    char **lid_accept;
    bool lid_strict;
    char *tb_cache;
    char *tb_cache_system;
    uint64_t tb_cache_size;
    char *report;
    char *profile;
    bool child_exec;
    char *sysroot;              /* NULL for QEMU's default */
    char *cpu;
    bool secure;                /* set-uid: trust only what root owns */
    bool inherited;             /* a parent emulator has read the files */
} Settings;

extern Settings settings;

/* X(field, kind, flag and config key, variable, argument, help) */
#define SETTINGS_OPTIONS(X)                                                 \
    X(lids, LIDS, "lid", "QEMU_LID", "lid",                                 \
      "run the libraries of a LID file or name natively; 'auto', 'none'")   \
    X(lid_path, DIRECTORIES, "lid-path", "QEMU_LID_PATH", "dirs",           \
      "search 'dirs' for LIDs first")                                       \
    X(lid_libs, DIRECTORIES, "lid-libs", "QEMU_LID_LIBS", "dirs",           \
      "search 'dirs' for libraries from 'qemu-lid fetch' first")            \
    X(lid_accept, NAMES, "lid-accept", "QEMU_LID_ACCEPT", "library",        \
      "run 'library' natively although the host's build differs")           \
    X(lid_strict, SWITCH, "lid-strict", "QEMU_LID_STRICT", "",              \
      "exit if a selected library cannot run natively")                     \
    X(tb_cache, PATH, "tb-cache", "QEMU_TB_CACHE", "dir|off",               \
      "keep translated code in 'dir'")                                      \
    X(tb_cache_system, PATH, "tb-cache-system", "QEMU_TB_CACHE_SYSTEM",     \
      "dir|off", "also use root's translated code in 'dir'")                \
    X(tb_cache_size, SIZE, "tb-cache-size", "QEMU_TB_CACHE_SIZE", "size",   \
      "limit the translation cache to 'size' bytes (K, M or G)")            \
    X(report, PATH, "report", "QEMU_REPORT", "file",                        \
      "append a line of JSON for each process to 'file'")                   \
    X(profile, PATH, "profile", "QEMU_PROFILE", "file",                     \
      "append samples to 'file', for qemu-lid profile")                     \
    X(child_exec, BOOLEAN, "child-exec", "QEMU_CHILD_EXEC", "on|off",       \
      "run the programs that the guest executes under this emulator")

/* From the weakest to the strongest. */
typedef enum SettingSource {
    SETTING_DEFAULT,
    SETTING_SYSTEM_FILE,
    SETTING_PREFIX_FILE,
    SETTING_USER_FILE,
    SETTING_INHERITED,
    SETTING_VARIABLE,
    SETTING_FLAG,
    SETTING_SOURCE_COUNT,
} SettingSource;

/* @flag has no dash. It may also be one of the stock flags "L" and "cpu". */
bool settings_has_flag(const char *flag);

/* @value is NULL for a flag that takes none. */
bool settings_set_flag(const char *flag, const char *value, GError **error);

/* Adds the variables, the config files and the defaults to the flags. */
bool settings_finish(GError **error);

/* Applies the text of a config file. */
bool settings_parse_file(const char *path, const char *text, size_t size,
                         SettingSource source, GError **error);

/* Appends the flags that give a child emulator the same settings. */
void settings_append_flags(GPtrArray *argv);

/* The user's own store of fetched libraries, or NULL without a home. */
char *settings_user_store(void);

/* Whether this process may take a LID or other input from @path. */
bool settings_trusts(const char *path);

#endif
