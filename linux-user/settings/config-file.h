/*
 * The syntax of qemu-lid.conf: "key = value" lines and "#" comments
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_CONFIG_FILE_H
#define LINUX_USER_SETTINGS_CONFIG_FILE_H

#include <glib.h>
#include <stdbool.h>

#define CONFIG_FILE_MAX_SIZE (1 << 20)

/* @key is in lower case, with dashes for underscores. */
typedef bool ConfigFileHandler(const char *key, const char *value,
                               void *opaque, GError **error);

/* Calls @handler for each setting. Errors start with "@path:LINE: ". */
bool config_file_parse(const char *path, const char *text, size_t size,
                       ConfigFileHandler *handler, void *opaque,
                       GError **error);

/* Sets @error, and returns false. */
G_GNUC_PRINTF(2, 3)
bool config_error(GError **error, const char *format, ...);

#endif
