/*
 * Reading compiled LIDs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_FORMAT_COMPILED_H
#define LID_FORMAT_COMPILED_H

#include <glib.h>
#include <stdbool.h>
#include "lid/format/format.h"

#define LID_SOURCE_SUFFIX ".lid"
#define LID_COMPILED_SUFFIX ".lidc"

typedef struct LidFile {
    char *path;
    GBytes *bytes;
    bool verified;
    const LidHeader *header;
    const LidLibrary *libraries;
    const char *strings;
    const LidSymbol *symbols;
    const uint32_t *buckets;
    const LidStub *stubs;
    const LidValue *values;
    const LidCase *cases;
    const LidShadow *shadows;
    const LidSlot *slots;
    const LidAlias *aliases;
    const LidTrait *traits;
    const LidTerm *terms;
} LidFile;

/*
 * Opening checks only the header, the libraries and their strings, so that a
 * LID costs next to nothing until the guest loads one of its libraries.
 * Errors start with the path. No file descriptor stays open.
 */
LidFile *lid_file_open(const char *path, GError **error);
LidFile *lid_file_new(const char *path, GBytes *bytes, GError **error);
void lid_file_free(LidFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidFile, lid_file_free)

/* If so, read the file as source, which also tells why it cannot be read. */
bool lid_error_is_not_compiled(const GError *error);

/* Ignores case, as people and some file systems do. */
bool lid_name_has_suffix(const char *name, const char *suffix);

/* Checks the checksum and every index and place. Call it before using them. */
bool lid_file_verify(LidFile *file, GError **error);

/* Prefers the entry for @version, which may be NULL, to one for any version. */
const LidSymbol *lid_file_find(const LidFile *file, const LidLibrary *library,
                               const char *name, const char *version);

/* What the writer and the reader agree on. @size is the whole file's. */
extern const size_t lid_record_sizes[LID_TABLE_COUNT];
uint64_t lid_checksum(const LidHeader *header, size_t size);
uint32_t lid_name_hash(const char *name);

static inline int lid_table_count(const LidHeader *header)
{
    return header->format_version == 1 ? LID_TABLE_ALIASES : LID_TABLE_COUNT;
}

static inline uint32_t lid_file_count(const LidFile *file, LidTableId table)
{
    return table < lid_table_count(file->header) ?
           file->header->tables[table].count : 0;
}

static inline const char *lid_string(const LidFile *file, uint32_t offset)
{
    return file->strings + offset;
}

static inline const LidValue *lid_result(const LidFile *file,
                                         const LidStub *stub)
{
    return &file->values[stub->first_value];
}

static inline const LidValue *lid_params(const LidFile *file,
                                         const LidStub *stub)
{
    return lid_result(file, stub) + 1;
}

static inline bool lid_has_shadow(const LidValue *value)
{
    return value->kind == LID_SHADOW || value->kind == LID_SHADOW_OUT ||
           value->kind == LID_IN_PLACE;
}

#endif
