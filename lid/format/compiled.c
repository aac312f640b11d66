/*
 * Opening compiled LIDs and finding symbols in them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "lid/format/compiled.h"
#include "lid/format/verify.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

const size_t lid_record_sizes[LID_TABLE_COUNT] = {
    [LID_TABLE_LIBRARIES] = sizeof(LidLibrary),
    [LID_TABLE_STRINGS] = 1,
    [LID_TABLE_SYMBOLS] = sizeof(LidSymbol),
    [LID_TABLE_BUCKETS] = sizeof(uint32_t),
    [LID_TABLE_STUBS] = sizeof(LidStub),
    [LID_TABLE_VALUES] = sizeof(LidValue),
    [LID_TABLE_CASES] = sizeof(LidCase),
    [LID_TABLE_SHADOWS] = sizeof(LidShadow),
    [LID_TABLE_SLOTS] = sizeof(LidSlot),
    [LID_TABLE_ALIASES] = sizeof(LidAlias),
    [LID_TABLE_TRAITS] = sizeof(LidTrait),
    [LID_TABLE_TERMS] = sizeof(LidTerm),
};

/* A bijection of @word, so no change to a single word goes unnoticed. */
static inline uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15ull;
    return state << 29 | state >> 35;
}

uint64_t lid_checksum(const LidHeader *header, size_t size)
{
    const uint64_t *words = &header->checksum + 1;
    size_t count = (size - offsetof(LidHeader, tables)) / 8;
    uint64_t a = 1, b = 2, c = 3, d = 4;
    size_t i = 0;

    /* Four lanes keep the multiplier busy. */
    for (; i + 4 <= count; i += 4) {
        a = mix(a, words[i]);
        b = mix(b, words[i + 1]);
        c = mix(c, words[i + 2]);
        d = mix(d, words[i + 3]);
    }
    for (; i < count; i++) {
        a = mix(a, words[i]);
    }
    return mix(mix(mix(mix(size, a), b), c), d);
}

/* 32-bit FNV-1a */
uint32_t lid_name_hash(const char *name)
{
    uint32_t hash = 2166136261u;

    for (; *name; name++) {
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    }
    return hash;
}

static bool fail(GError **error, const char *path, const char *why)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: %s", path, why);
    return false;
}

static GQuark not_compiled_quark(void)
{
    return g_quark_from_static_string("lid-not-compiled");
}

bool lid_error_is_not_compiled(const GError *error)
{
    return error && error->domain == not_compiled_quark();
}

static bool not_compiled(GError **error, const char *path)
{
    g_set_error(error, not_compiled_quark(), 0, "%s: not a compiled LID", path);
    return false;
}

static bool damaged(GError **error, const char *path, const char *part)
{
    g_autofree char *why = g_strdup_printf(
        "the compiled LID is damaged (bad %s); compile it again", part);

    return fail(error, path, why);
}

static bool check_header(const char *path, const LidHeader *header,
                         size_t size, GError **error)
{
    size_t header_size = offsetof(LidHeader, tables[LID_TABLE_ALIASES]);

    if (size < LID_MAGIC_STEM || memcmp(header, LID_MAGIC, LID_MAGIC_STEM)) {
        return not_compiled(error, path);
    }
    if (size < header_size) {
        return damaged(error, path, "size");
    }
    if (memcmp(header, LID_MAGIC, sizeof(header->magic))) {
        return damaged(error, path, "line endings");
    }
    if (!header->format_version ||
        header->format_version > LID_FORMAT_VERSION) {
        g_autofree char *why = g_strdup_printf(
            "the compiled LID has format %u, and this version reads formats "
            "1 to %u; compile it again", header->format_version,
            LID_FORMAT_VERSION);

        return fail(error, path, why);
    }
    if (header->guest_machine != LID_GUEST_MACHINE) {
        return fail(error, path, "the compiled LID is not for x86-64 guests");
    }
    header_size = offsetof(LidHeader, tables) +
                  lid_table_count(header) * sizeof(LidTable);
    if (header->size != size || size % 8 || size < header_size) {
        return damaged(error, path, "size");
    }
    for (int i = 0; i < lid_table_count(header); i++) {
        const LidTable *table = &header->tables[i];

        if (table->offset % 8 || table->offset < header_size ||
            table->offset + table->count * lid_record_sizes[i] > size) {
            return damaged(error, path, "table");
        }
    }
    return true;
}

static const void *table_of(const LidHeader *header, LidTableId id)
{
    return id < lid_table_count(header) ?
           (const char *)header + header->tables[id].offset : NULL;
}

LidFile *lid_file_new(const char *path, GBytes *bytes, GError **error)
{
    g_autoptr(LidFile) file = g_new0(LidFile, 1);
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    const LidHeader *header;
    const char *bad;

    file->path = g_strdup(path);
    file->bytes = (uintptr_t)data % 8 ? g_bytes_new(data, size)
                                      : g_bytes_ref(bytes);
    header = g_bytes_get_data(file->bytes, NULL);
    if (!check_header(path, header, size, error)) {
        return NULL;
    }
    file->header = header;
    file->libraries = table_of(header, LID_TABLE_LIBRARIES);
    file->strings = table_of(header, LID_TABLE_STRINGS);
    file->symbols = table_of(header, LID_TABLE_SYMBOLS);
    file->buckets = table_of(header, LID_TABLE_BUCKETS);
    file->stubs = table_of(header, LID_TABLE_STUBS);
    file->values = table_of(header, LID_TABLE_VALUES);
    file->cases = table_of(header, LID_TABLE_CASES);
    file->shadows = table_of(header, LID_TABLE_SHADOWS);
    file->slots = table_of(header, LID_TABLE_SLOTS);
    file->aliases = table_of(header, LID_TABLE_ALIASES);
    file->traits = table_of(header, LID_TABLE_TRAITS);
    file->terms = table_of(header, LID_TABLE_TERMS);

    bad = lid_verify_libraries(file);
    if (bad) {
        damaged(error, path, bad);
        return NULL;
    }
    return g_steal_pointer(&file);
}

LidFile *lid_file_open(const char *path, GError **error)
{
    g_autoptr(GMappedFile) mapping = NULL;
    g_autoptr(GBytes) bytes = NULL;
    struct stat st;
    int fd;

    /* A pipe can be opened only once, and cannot be mapped. */
    fd = !stat(path, &st) && S_ISREG(st.st_mode) ?
         open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0) {
        not_compiled(error, path);
        return NULL;
    }
    mapping = g_mapped_file_new_from_fd(fd, false, NULL);
    close(fd);
    if (!mapping) {
        fail(error, path, "not a file that can be mapped");
        return NULL;
    }
    bytes = g_mapped_file_get_bytes(mapping);
    return lid_file_new(path, bytes, error);
}

bool lid_name_has_suffix(const char *name, const char *suffix)
{
    return !g_ascii_strcasecmp(strrchr(name, '.') ?: "", suffix);
}

void lid_file_free(LidFile *file)
{
    if (file) {
        g_bytes_unref(file->bytes);
        g_free(file->path);
        g_free(file);
    }
}

bool lid_file_verify(LidFile *file, GError **error)
{
    const LidHeader *header = file->header;

    if (!file->verified) {
        const char *bad = header->checksum == lid_checksum(header, header->size)
                          ? lid_verify_tables(file) : "checksum";

        if (bad) {
            return damaged(error, file->path, bad);
        }
        file->verified = true;
    }
    return true;
}

const LidSymbol *lid_file_find(const LidFile *file, const LidLibrary *library,
                               const char *name, const char *version)
{
    uint32_t mask = lid_file_count(file, LID_TABLE_BUCKETS) - 1;
    const LidSymbol *any_version = NULL;

    for (uint32_t i = file->buckets[lid_name_hash(name) & mask];
         i != LID_NONE; i = file->symbols[i].next) {
        const LidSymbol *symbol = &file->symbols[i];
        const char *described = lid_string(file, symbol->version);

        if (i - library->first_symbol >= library->symbol_count ||
            strcmp(lid_string(file, symbol->name), name)) {
            continue;
        }
        if (!*described) {
            any_version = symbol;
        } else if (version && !strcmp(described, version)) {
            return symbol;
        }
    }
    return any_version;
}
