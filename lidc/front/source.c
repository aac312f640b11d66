/*
 * LID source files, and messages that point into them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include "lid/format/format.h"
#include "lidc/front/source.h"

#define EXCERPT_RADIUS 100      /* bytes shown on each side of the caret */

static bool starts_with(const void *data, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && !memcmp(data, prefix, strlen(prefix));
}

/* Windows saves "Unicode" text this way. */
static char *from_utf16(const uint8_t *data, size_t *size)
{
    size_t count = *size / 2;
    g_autofree gunichar2 *units = g_new(gunichar2, count);
    int high = data[0] == 0xff;
    char *text;

    for (size_t i = 0; i < count; i++) {
        units[i] = data[2 * i + high] << 8 | data[2 * i + !high];
        if (!units[i]) {
            return NULL;
        }
    }
    text = g_utf16_to_utf8(units, count, NULL, NULL, NULL);
    *size = text ? strlen(text) : 0;
    return text;
}

LidcSource *lidc_source_new(const char *path, const void *data, size_t size,
                            const char **why)
{
    g_autofree char *converted = NULL;
    const char *text = data;
    LidcSource *source;

    if (starts_with(text, size, LID_MAGIC)) {
        *why = "it is a compiled LID, not LID source";
        return NULL;
    }
    if (starts_with(text, size, "\xff\xfe") ||
        starts_with(text, size, "\xfe\xff")) {
        text = converted = from_utf16(data, &size);
    }
    if (!text || memchr(text, 0, size)) {
        *why = "it is not a text file";
        return NULL;
    }

    source = g_new0(LidcSource, 1);
    source->path = g_strdup(path);
    source->text = g_string_sized_new(size + 2);
    for (size_t i = starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0;
         i < size; i++) {
        if (text[i] != '\r') {
            g_string_append_c(source->text, text[i]);
        } else if (i + 1 == size || text[i + 1] != '\n') {
            g_string_append_c(source->text, '\n');
        }
    }
    return source;
}

LidcSource *lidc_source_read(const char *path, size_t limit, const char **why)
{
    g_autoptr(GString) data = g_string_new(NULL);
    FILE *stream = fopen(path, "re");
    LidcSource *source;
    char block[16384];
    size_t size;

    if (!stream) {
        *why = g_strerror(errno);
        return NULL;
    }
    *why = NULL;
    while (!*why && (size = fread(block, 1, sizeof(block), stream))) {
        g_string_append_len(data, block, size);
        if (data->len > limit) {
            *why = "a LID and its includes are limited to 16 MiB";
        }
    }
    if (ferror(stream)) {
        *why = g_strerror(errno);
    }
    fclose(stream);
    source = *why ? NULL : lidc_source_new(path, data->str, data->len, why);
    if (source) {
        source->is_file = true;
    }
    return source;
}

void lidc_source_free(LidcSource *source)
{
    g_string_free(source->text, true);
    g_free(source->path);
    g_free(source);
}

static bool starts_character(char c)
{
    return (c & 0xc0) != 0x80;
}

/* Appends text that cannot upset a terminal. */
static void append_printable(GString *out, const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);

    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        g_string_append_unichar(out, c != '\t' && g_unichar_iscntrl(c) ? '?'
                                                                       : c);
    }
}

static void append_excerpt(GString *out, const char *line, const char *start,
                           const char *end)
{
    const char *from = start - MIN(start - line, EXCERPT_RADIUS);
    const char *to = start + MIN(strcspn(start, "\n"), EXCERPT_RADIUS);

    while (from < start && !starts_character(*from)) {
        from++;
    }
    g_string_append(out, "    ");
    append_printable(out, from, to - from);
    g_string_append(out, "\n    ");
    for (const char *p = from; p < start; p++) {
        if (starts_character(*p)) {
            g_string_append_c(out, *p == '\t' ? '\t' : ' ');
        }
    }
    g_string_append_c(out, '^');
    for (const char *p = start + 1; p < MIN(end, to); p++) {
        if (starts_character(*p)) {
            g_string_append_c(out, '~');
        }
    }
    g_string_append_c(out, '\n');
}

static void G_GNUC_PRINTF(4, 0)
report(LidcLog *log, LidcSpan span, const char *severity, const char *format,
       va_list args)
{
    g_autofree char *message = g_strdup_vprintf(format, args);
    const char *line = span.source->text->str;
    const char *start = line + span.start;
    unsigned row = 1, column = 1;

    for (const char *p = line; p < start; p++) {
        if (*p == '\n') {
            row++;
            column = 1;
            line = p + 1;
        } else {
            column += starts_character(*p);
        }
    }
    g_string_append_printf(log->text, "%s:%u:%u: %s: ", span.source->path, row,
                           column, severity);
    append_printable(log->text, message, strlen(message));
    g_string_append_c(log->text, '\n');
    append_excerpt(log->text, line, start, span.source->text->str + span.end);
}

bool lidc_error(LidcLog *log, LidcSpan span, const char *format, ...)
{
    va_list args;

    if (!log->stopped && ++log->errors > LIDC_MAX_MESSAGES) {
        g_string_append_printf(log->text, "%s: error: too many errors; "
                               "stopping here\n", span.source->path);
        log->stopped = true;
    }
    log->muted = log->stopped;
    if (!log->muted) {
        va_start(args, format);
        report(log, span, "error", format, args);
        va_end(args);
    }
    return false;
}

void lidc_warning(LidcLog *log, LidcSpan span, const char *format, ...)
{
    va_list args;

    if (++log->warnings == LIDC_MAX_MESSAGES + 1) {
        g_string_append_printf(log->text, "%s: warning: more warnings are "
                               "not shown\n", span.source->path);
    }
    log->muted = log->stopped || log->warnings > LIDC_MAX_MESSAGES;
    if (!log->muted) {
        va_start(args, format);
        report(log, span, "warning", format, args);
        va_end(args);
    }
}

void lidc_note(LidcLog *log, LidcSpan span, const char *format, ...)
{
    va_list args;

    if (!log->muted) {
        va_start(args, format);
        report(log, span, "note", format, args);
        va_end(args);
    }
}
