/*
 * The tables of an ELF file, and reading them within bounds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_ELF_TABLES_H
#define LID_ELF_TABLES_H

#include <string.h>
#include "lid/elf/elf.h"

/* A table in the file. It may be misaligned, so entries are copied out. */
typedef struct Span {
    const uint8_t *data;
    size_t size;
} Span;

struct LidElf {
    LidElfInfo info;
    GBytes *bytes;
    Span file, strings, symbols, symbol_versions, gnu_hash, sysv_hash;
    Span relocations[2];
    Span relative_relocations, packed_relocations;
    GPtrArray *version_by_index;
};

static inline Span span_from(Span span, uint64_t offset, uint64_t size)
{
    if (offset >= span.size) {
        return (Span) { NULL, 0 };
    }
    return (Span) { span.data + offset, MIN(size, span.size - offset) };
}

static inline bool span_read(Span span, uint64_t offset, void *out, size_t size)
{
    if (offset > span.size || size > span.size - offset) {
        return false;
    }
    memcpy(out, span.data + offset, size);
    return true;
}

#define READ_ENTRY(span, index, out) \
    span_read(span, (uint64_t)(index) * sizeof(*(out)), out, sizeof(*(out)))

static inline const char *span_string(Span span, uint64_t offset)
{
    Span rest = span_from(span, offset, SIZE_MAX);

    if (!rest.size || !memchr(rest.data, 0, rest.size)) {
        return NULL;
    }
    return (const char *)rest.data;
}

#endif
