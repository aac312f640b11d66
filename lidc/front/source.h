/*
 * LID source files, and messages that point into them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_FRONT_SOURCE_H
#define LIDC_FRONT_SOURCE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define LIDC_MAX_SOURCE_BYTES (16 << 20)   /* with everything included */
#define LIDC_MAX_MESSAGES 50

typedef struct LidcSource {
    char *path;
    GString *text;              /* no BOM, and lines end in LF */
    bool is_file;
} LidcSource;

typedef struct LidcSpan {
    const LidcSource *source;
    uint32_t start, end;
} LidcSpan;

typedef struct LidcLog {
    GString *text;
    unsigned errors, warnings;
    bool stopped;               /* nothing more is read or reported */
    bool muted;                 /* the last message was dropped */
} LidcLog;

/* These return NULL and set *@why to a static string if they fail. */
LidcSource *lidc_source_new(const char *path, const void *data, size_t size,
                            const char **why);
LidcSource *lidc_source_read(const char *path, size_t limit, const char **why);
void lidc_source_free(LidcSource *source);

/* Returns false, for the caller to return. */
bool lidc_error(LidcLog *log, LidcSpan span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void lidc_warning(LidcLog *log, LidcSpan span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void lidc_note(LidcLog *log, LidcSpan span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
