/*
 * Writing a checked LID in its compiled form
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/format/compiled.h"
#include "lidc/front/unit.h"

typedef struct Writer {
    GArray *tables[LID_TABLE_COUNT];
    GHashTable *strings;        /* text -> offset */
    GHashTable *stubs;          /* GBytes of its values and flags -> index */
    GHashTable *written;        /* signature or struct type -> index */
} Writer;

static uint32_t count(const Writer *writer, LidTableId table)
{
    return writer->tables[table]->len;
}

static uint32_t append(Writer *writer, LidTableId table, const void *records,
                       size_t length)
{
    g_array_append_vals(writer->tables[table], records, length);
    return count(writer, table) - length;
}

static bool recall(GHashTable *table, const void *key, uint32_t *index)
{
    void *value = NULL;
    bool found = g_hash_table_lookup_extended(table, key, NULL, &value);

    *index = GPOINTER_TO_UINT(value);
    return found;
}

static uint32_t remember(GHashTable *table, const void *key, uint32_t index)
{
    g_hash_table_insert(table, (void *)key, GUINT_TO_POINTER(index));
    return index;
}

static uint32_t write_string(Writer *writer, const char *text)
{
    uint32_t offset;

    text = text ?: "";
    if (recall(writer->strings, text, &offset)) {
        return offset;
    }
    return remember(writer->strings, text,
                    append(writer, LID_TABLE_STRINGS, text, strlen(text) + 1));
}

static uint32_t write_stub(Writer *writer, const LidcSignature *signature);
static uint32_t write_shadow(Writer *writer, const LidcType *type);

static void collect_slots(Writer *writer, const LidcType *type, uint32_t offset,
                          GArray *slots)
{
    if (type->kind != LID_AGGREGATE) {
        LidSlot slot = {
            offset,
            type->target ? write_shadow(writer, type->target) | LID_SLOT_SHADOW
                         : write_stub(writer, type->signature),
        };

        g_array_append_val(slots, slot);
        return;
    }
    for (int i = 0; i < type->field_count; i++) {
        const LidcField *field = &type->fields[i];

        for (int j = 0; field->type->callbacks && j < field->count; j++) {
            collect_slots(writer, field->type,
                          offset + field->offset + j * field->type->size,
                          slots);
        }
    }
}

static uint32_t write_shadow(Writer *writer, const LidcType *type)
{
    g_autoptr(GArray) slots = NULL;
    LidShadow shadow = { .size = type->size };
    uint32_t index;

    if (recall(writer->written, type, &index)) {
        return index;
    }
    slots = g_array_new(false, false, sizeof(LidSlot));
    collect_slots(writer, type, 0, slots);
    shadow.first_slot = append(writer, LID_TABLE_SLOTS, slots->data,
                               slots->len);
    shadow.slot_count = slots->len;
    return remember(writer->written, type,
                    append(writer, LID_TABLE_SHADOWS, &shadow, 1));
}

/* Functions of one shape share a stub, which follows those that it uses. */
static uint32_t write_stub(Writer *writer, const LidcSignature *signature)
{
    struct {
        LidStub stub;
        LidValue values[LID_MAX_PARAMS + 1];
    } shape;
    size_t length = signature->stored.param_count + 1;
    g_autoptr(GBytes) key = NULL;
    uint32_t index;

    if (recall(writer->written, signature, &index)) {
        return index;
    }
    shape.stub = signature->stored;
    for (int i = 0; i < length; i++) {
        const LidcType *type = signature->values[i].type;
        LidValue *value = &shape.values[i];

        *value = signature->values[i].stored;
        if (value->kind == LID_CALLBACK || value->kind == LID_CALLBACK_OUT) {
            value->ref = write_stub(writer, type->signature);
        } else if (lid_has_shadow(value)) {
            value->ref = write_shadow(writer, type);
        }
    }
    key = g_bytes_new(&shape, sizeof(LidStub) + length * sizeof(LidValue));
    if (!recall(writer->stubs, key, &index)) {
        shape.stub.first_value = append(writer, LID_TABLE_VALUES, shape.values,
                                        length);
        index = remember(writer->stubs, g_steal_pointer(&key),
                         append(writer, LID_TABLE_STUBS, &shape.stub, 1));
    }
    return remember(writer->written, signature, index);
}

static uint32_t write_symbol(Writer *writer, const LidcSymbol *symbol)
{
    LidSymbol record = { .flags = symbol->flags, .stub = LID_NONE };

    record.name = write_string(writer, symbol->name.text);
    record.version = write_string(writer, symbol->version);
    if (symbol->flags & LID_SYMBOL_MIRROR ||
        !(symbol->flags & (LID_SYMBOL_VARIABLE | LID_SYMBOL_GUEST |
                           LID_SYMBOL_UNSUPPORTED))) {
        record.stub = write_stub(writer, symbol->signature);
        record.via = write_string(writer, symbol->via);
        record.first_case = count(writer, LID_TABLE_CASES);
        record.case_count = symbol->cases.count;
        LIDC_FOREACH(LidcCase, special, symbol->cases) {
            LidCase stored = { special->value, special->param,
                               write_stub(writer, special->signature) };

            append(writer, LID_TABLE_CASES, &stored, 1);
        }
    }
    return append(writer, LID_TABLE_SYMBOLS, &record, 1);
}

static void write_symbols(Writer *writer, const LidcLibrary *library,
                          LidLibrary *record)
{
    record->first_symbol = count(writer, LID_TABLE_SYMBOLS);
    for (int i = 0; i < library->symbols->len; i++) {
        const LidcSymbol *symbol = library->symbols->pdata[i];

        if (!symbol->doubt.text) {
            uint32_t index = write_symbol(writer, symbol);

            record->symbol_count++;
            if (!symbol->version &&
                !g_strcmp0(symbol->name.text, library->version_function.text)) {
                record->version_symbol = index;
            }
        }
    }
}

static void write_aliases(Writer *writer, const LidcLibrary *library,
                          uint32_t index)
{
    LIDC_FOREACH(LidcVariant, variant, library->variants) {
        if (lidc_is_alias(variant)) {
            LidAlias alias = { write_string(writer, variant->soname.text),
                               index };

            append(writer, LID_TABLE_ALIASES, &alias, 1);
        }
    }
}

static void write_traits(Writer *writer, const LidcLibrary *library,
                         uint32_t index)
{
    LIDC_FOREACH(LidcTrait, trait, library->traits) {
        LidTrait record = { index, write_string(writer, trait->name.text),
                            count(writer, LID_TABLE_TERMS),
                            trait->terms.count };

        LIDC_FOREACH(LidcTerm, term, trait->terms) {
            LidTerm stored = {
                term->kind, write_string(writer, term->text.text), term->number
            };

            append(writer, LID_TABLE_TERMS, &stored, 1);
        }
        append(writer, LID_TABLE_TRAITS, &record, 1);
    }
}

static void write_libraries(Writer *writer, const GPtrArray *libraries)
{
    for (int i = 0; i < libraries->len; i++) {
        const LidcLibrary *library = libraries->pdata[i];
        LidLibrary record = { .flags = library->flags,
                              .version_symbol = LID_NONE };

        record.soname = write_string(writer, library->soname.text);
        record.group = write_string(writer, library->group);
        record.package = write_string(writer, library->package);
        append(writer, LID_TABLE_LIBRARIES, &record, 1);
        write_aliases(writer, library, i);
    }
    for (int i = 0; i < libraries->len; i++) {
        write_symbols(writer, libraries->pdata[i],
                      &g_array_index(writer->tables[LID_TABLE_LIBRARIES],
                                     LidLibrary, i));
        write_traits(writer, libraries->pdata[i], i);
    }
}

static void write_buckets(Writer *writer)
{
    LidSymbol *symbols = (void *)writer->tables[LID_TABLE_SYMBOLS]->data;
    const char *strings = writer->tables[LID_TABLE_STRINGS]->data;
    uint32_t size = 1u << g_bit_storage(count(writer, LID_TABLE_SYMBOLS));
    g_autofree uint32_t *buckets = g_new(uint32_t, size);

    memset(buckets, 0xff, size * sizeof(*buckets));
    for (uint32_t i = count(writer, LID_TABLE_SYMBOLS); i-- > 0;) {
        uint32_t bucket = lid_name_hash(strings + symbols[i].name) & (size - 1);

        symbols[i].next = buckets[bucket];
        buckets[bucket] = i;
    }
    append(writer, LID_TABLE_BUCKETS, buckets, size);
}

static size_t table_bytes(GArray *table)
{
    return (size_t)table->len * g_array_get_element_size(table);
}

static void place_table(const Writer *writer, LidHeader *header, LidTableId id)
{
    header->tables[id] = (LidTable) { header->size, count(writer, id) };
    header->size += (table_bytes(writer->tables[id]) + 7) & ~7;
}

static GBytes *join_tables(const Writer *writer)
{
    LidHeader header = { .format_version = LID_FORMAT_VERSION,
                         .guest_machine = LID_GUEST_MACHINE,
                         .size = sizeof(header) };
    LidHeader *file;

    memcpy(header.magic, LID_MAGIC, sizeof(header.magic));
    /* Every start reads the aliases, so they share the header's page. */
    place_table(writer, &header, LID_TABLE_ALIASES);
    for (int i = 0; i < LID_TABLE_COUNT; i++) {
        if (i != LID_TABLE_ALIASES) {
            place_table(writer, &header, i);
        }
    }
    file = g_malloc0(header.size);
    *file = header;
    for (int i = 0; i < LID_TABLE_COUNT; i++) {
        if (count(writer, i)) {
            memcpy((char *)file + header.tables[i].offset,
                   writer->tables[i]->data, table_bytes(writer->tables[i]));
        }
    }
    file->checksum = lid_checksum(file, header.size);
    return g_bytes_new_take(file, header.size);
}

GBytes *lidc_write(const LidcUnit *unit)
{
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) stubs = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    Writer writer = { .strings = strings, .stubs = stubs, .written = written };
    GBytes *bytes;

    for (int i = 0; i < LID_TABLE_COUNT; i++) {
        writer.tables[i] = g_array_new(false, false, lid_record_sizes[i]);
    }
    write_string(&writer, "");
    write_libraries(&writer, unit->libraries);
    write_buckets(&writer);
    bytes = join_tables(&writer);
    for (int i = 0; i < LID_TABLE_COUNT; i++) {
        g_array_unref(writer.tables[i]);
    }
    return bytes;
}
