/*
 * The syntax of qemu-lid.conf
 *
 * GKeyFile would do, but that its errors have no line numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/settings/config-file.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

bool config_error(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_OPTION_ERROR,
                                                G_OPTION_ERROR_BAD_VALUE,
                                                format, arguments));
    va_end(arguments);
    return false;
}

/* Strips a value's quotes and trailing comment, in place. */
static char *parse_value(char *text, GError **error)
{
    char *start = text + strspn(text, " \t");
    char *end;

    if (*start != '"' && *start != '\'') {
        for (end = text; *end; end++) {
            if (g_ascii_isspace(end[0]) && end[1] == '#') {
                *end = '\0';
                break;
            }
        }
        return g_strstrip(text);
    }
    end = strchr(start + 1, *start);
    if (!end) {
        config_error(error, "the closing %c is missing", *start);
        return NULL;
    }
    *end++ = '\0';
    if (*g_strchug(end) && *end != '#') {
        config_error(error, "unexpected text after the closing quote");
        return NULL;
    }
    return start + 1;
}

static bool parse_line(char *line, ConfigFileHandler *handler, void *opaque,
                       GError **error)
{
    g_autofree char *key = NULL;
    char *equals, *value;

    if (!*g_strchug(line) || *line == '#') {
        return true;
    }
    if (strstr(line, NO_BREAK_SPACE)) {
        return config_error(error, "found a no-break space; use a plain one");
    }
    equals = strchr(line, '=');
    if (!equals || equals == line) {
        return config_error(error, "expected 'key = value'");
    }
    key = g_ascii_strdown(line, equals - line);
    g_strdelimit(g_strchomp(key), "_", '-');
    value = parse_value(equals + 1, error);
    return value && handler(key, value, opaque, error);
}

bool config_file_parse(const char *path, const char *text, size_t size,
                       ConfigFileHandler *handler, void *opaque,
                       GError **error)
{
    g_autofree char *copy = NULL;
    char *line;

    if (size > CONFIG_FILE_MAX_SIZE) {
        return config_error(error, "%s: larger than the limit of 1 MiB", path);
    }
    if (memchr(text, '\0', size)) {
        return config_error(error, "%s:1: not plain text; if it is UTF-16, "
                            "save it as UTF-8", path);
    }
    copy = g_strndup(text, size);
    line = copy + (g_str_has_prefix(copy, UTF8_BOM) ? strlen(UTF8_BOM) : 0);

    for (int number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : !!*end);

        *end = '\0';
        if (!parse_line(line, handler, opaque, error)) {
            g_prefix_error(error, "%s:%d: ", path, number);
            return false;
        }
        line = next;
    }
    return true;
}
