/*
 * Writing JSON
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_REPORT_JSON_H
#define LINUX_USER_REPORT_JSON_H

#include <glib.h>

/* Appends @text as a JSON string. Bytes that are not UTF-8 become U+FFFD. */
static inline void lid_json_string(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    g_string_append_c(out, '"');
    for (const char *p = valid; *p; p++) {
        if (*p == '"' || *p == '\\') {
            g_string_append_printf(out, "\\%c", *p);
        } else if (g_ascii_iscntrl(*p)) {
            g_string_append_printf(out, "\\u%04x", *p);
        } else {
            g_string_append_c(out, *p);
        }
    }
    g_string_append_c(out, '"');
}

/* Appends a further field of an object, unless @value is NULL. */
static inline void lid_json_field(GString *out, const char *name,
                                  const char *value)
{
    if (value) {
        g_string_append_printf(out, ", \"%s\": ", name);
        lid_json_string(out, value);
    }
}

#endif
