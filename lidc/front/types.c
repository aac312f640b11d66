/*
 * Resolving type names and laying out structs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/unit.h"

#define ALL_BYTES(size) ((size) >= 16 ? 0xffff : (1 << (size)) - 1)
#define WORD(kind, size) { kind, size, size, 0, ALL_BYTES(size) }

static const LidcType pointer_type = WORD(LID_POINTER, 8);

/* Stands for a definition that had an error, so that it is reported once. */
static const LidcType broken_type;

static const struct {
    const char *name;
    LidcType type;
    const char *c_names;
} builtins[] = {
    { "void", { LID_VOID, 0, 1 }, "" },
    { "si32", WORD(LID_SIGNED, 4), "|int|signed|signed int|int32_t|" },
    { "si8", WORD(LID_SIGNED, 1), "|char|signed char|int8_t|" },
    { "ui1", WORD(LID_UNSIGNED, 1), "|bool|_Bool|" },
    { "ui8", WORD(LID_UNSIGNED, 1), "|unsigned char|uint8_t|" },
    { "si16", WORD(LID_SIGNED, 2), "|short|short int|int16_t|" },
    { "ui16", WORD(LID_UNSIGNED, 2), "|unsigned short|uint16_t|" },
    { "ui32", WORD(LID_UNSIGNED, 4), "|unsigned|unsigned int|uint32_t|" },
    { "si64", WORD(LID_SIGNED, 8), "|long long|int64_t|off_t|" },
    { "ui64", WORD(LID_UNSIGNED, 8), "|unsigned long long|uint64_t|" },
    { "sword", WORD(LID_SIGNED, 8), "|long|long int|ssize_t|intptr_t|" },
    { "uword", WORD(LID_UNSIGNED, 8), "|unsigned long|size_t|uintptr_t|" },
    { "f32", { LID_FLOAT, 4, 4, 4 }, "|float|" },
    { "f64", { LID_FLOAT, 8, 8, 8 }, "|double|" },
    { "fcomplex", { LID_AGGREGATE, 16, 8, 8 }, "|complex|_Complex|" },
    { "fcomplex32", { LID_AGGREGATE, 8, 4, 4 }, "" },
    { "va_list", WORD(LID_VA_LIST, 8), "" },
};

static const LidcType *find_builtin(const char *name)
{
    for (int i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (!strcmp(builtins[i].name, name)) {
            return &builtins[i].type;
        }
    }
    return NULL;
}

static void report_unknown(LidcUnit *unit, const LidcSpec *spec)
{
    g_autofree char *key = g_strdup_printf("|%s|", spec->name);
    g_autofree char *hint = NULL;

    for (int i = 0; i < G_N_ELEMENTS(builtins) && !hint; i++) {
        if (strstr(builtins[i].c_names, key)) {
            hint = g_strdup_printf("; LID calls it '%s'", builtins[i].name);
        }
    }
    if (!strcmp(spec->name, "long double")) {
        hint = g_strdup("; hosts differ in it, so write '[guest] function;'");
    } else if (!hint && g_hash_table_contains(unit->structs, spec->name)) {
        hint = g_strdup_printf("; write 'struct %s'", spec->name);
    }
    lidc_error(&unit->log, spec->span, "unknown type '%s'%s", spec->name,
               hint ?: "");
}

static const LidcType *sized_struct(LidcUnit *unit, const LidcSpec *spec)
{
    LidcType *type;

    if (spec->size < 1 || spec->size > LID_MAX_STRUCT_BYTES) {
        lidc_error(&unit->log, spec->span, "a struct has from 1 to %d bytes",
                   LID_MAX_STRUCT_BYTES);
        return NULL;
    }
    type = lidc_alloc(unit, sizeof(*type));
    *type = (LidcType) { LID_AGGREGATE, spec->size, 1, 0,
                         ALL_BYTES(spec->size) };
    return type;
}

static const LidcType *resolve_spec(LidcUnit *unit, const LidcSpec *spec)
{
    const LidcType *type = NULL;

    if (spec->kind == LIDC_SPEC_SIZED) {
        return sized_struct(unit, spec);
    }
    if (spec->kind == LIDC_SPEC_NAME) {
        type = find_builtin(spec->name) ?:
               g_hash_table_lookup(unit->callbacks, spec->name);
        if (!type) {
            report_unknown(unit, spec);
        }
    } else {
        if (spec->name) {
            type = g_hash_table_lookup(unit->structs, spec->name);
        }
        if (!type) {
            lidc_error(&unit->log, spec->span, "the layout of this struct is "
                       "needed; define it first, or write 'struct(SIZE)'");
        }
    }
    return type == &broken_type ? NULL : type;
}

const LidcType *lidc_result_of(LidcUnit *unit, const LidcItem *item)
{
    const LidcType *type;

    /* As in C, a pointer to a struct does not need its definition. */
    if (item->pointers.count && item->spec.kind == LIDC_SPEC_TAG) {
        return &pointer_type;
    }
    type = resolve_spec(unit, &item->spec);
    if (!type || !item->pointers.count) {
        return type;
    }
    if (type->kind == LID_VA_LIST) {
        lidc_error(&unit->log, item->spec.span,
                   "a va_list can only be a parameter");
        return NULL;
    }
    return &pointer_type;
}

static bool check_depth(LidcUnit *unit, const LidcType *type, LidcSpan span)
{
    return type->depth <= LID_MAX_NESTING ||
           lidc_error(&unit->log, span, "types are limited to %d levels of "
                      "nesting", LID_MAX_NESTING);
}

static LidcType *callback_type(LidcUnit *unit, const LidcItem *item,
                               const LidcAttributes *attributes)
{
    const LidcSignature *signature = lidc_signature_of(unit, item, attributes);
    LidcType *type;

    if (!signature) {
        return NULL;
    }
    type = lidc_alloc(unit, sizeof(*type));
    *type = (LidcType) WORD(LID_CALLBACK, 8);
    type->signature = signature;
    type->callbacks = 1;
    type->depth = signature->depth + 1;
    return check_depth(unit, type, item->name.span) ? type : NULL;
}

/* For an array, this is the type of its elements. */
const LidcType *lidc_type_of(LidcUnit *unit, const LidcItem *item)
{
    return item->is_function ? callback_type(unit, item, &(LidcAttributes) { })
                             : lidc_result_of(unit, item);
}

const LidcType *lidc_target_of(LidcUnit *unit, const LidcItem *item)
{
    return item->pointers.count + item->is_array > 1
           ? &pointer_type : resolve_spec(unit, &item->spec);
}

/* The struct of callbacks that a [shadow] or [in_place] pointer leads to. */
const LidcType *lidc_table_of(LidcUnit *unit, const LidcItem *item,
                              const LidcAttribute *attribute)
{
    bool is_pointer = !item->is_function &&
                      item->pointers.count + item->is_array == 1;
    const LidcType *type = is_pointer ? lidc_target_of(unit, item)
                                      : &pointer_type;
    LidcSpan span = attribute->name.span;

    if (!type) {
        return NULL;
    }
    if (type->kind != LID_AGGREGATE || !type->callbacks) {
        lidc_error(&unit->log, span, "[%s] needs a pointer to a struct with "
                   "callback fields", attribute->name.text);
    } else if (type->has_shadow_fields &&
               !lidc_attribute_is(attribute, LIDC_IN_PLACE)) {
        lidc_error(&unit->log, span, "a struct with [shadow] fields can only "
                   "be passed [in_place]");
    } else if (type->callbacks > LIDC_MAX_SHADOW_SLOTS - unit->shadow_slots) {
        lidc_error(&unit->log, span, "a LID is limited to %d shadowed "
                   "callbacks", LIDC_MAX_SHADOW_SLOTS);
    } else {
        unit->shadow_slots += type->callbacks;
        return type;
    }
    return NULL;
}

/*
 * Each library may define a name again, so that files written for different
 * libraries can be included together.
 */
static void define(LidcUnit *unit, GHashTable *table, LidcName name,
                   LidcType *type)
{
    const LidcType *old = g_hash_table_lookup(table, name.text);

    if (old && old != &broken_type && old->library == unit->library) {
        lidc_error(&unit->log, name.span, "type '%s' is already defined",
                   name.text);
        lidc_note(&unit->log, old->span, "it was defined here");
        return;
    }
    if (type) {
        type->span = name.span;
        type->library = unit->library;
    }
    g_hash_table_insert(table, (char *)name.text, type ?: (void *)&broken_type);
}

void lidc_define_callback(LidcUnit *unit, const LidcItem *item,
                          const LidcAttributes *attributes)
{
    if (find_builtin(item->name.text)) {
        lidc_error(&unit->log, item->name.span, "'%s' is a built-in type",
                   item->name.text);
    } else if (item->version) {
        lidc_error(&unit->log, item->name.span,
                   "a callback type has no symbol version");
    } else {
        define(unit, unit->callbacks, item->name,
               callback_type(unit, item, attributes));
    }
}

static uint32_t align_up(uint32_t size, uint32_t align)
{
    return (size + align - 1) / align * align;
}

static const LidcType *field_type(LidcUnit *unit, const LidcItem *item)
{
    const LidcAttribute *shadow = lidc_check_attributes(
        &unit->log, item->attributes, LIDC_ON_FIELD).get[LIDC_SHADOW];
    LidcItem element = *item;
    LidcType *type;

    if (!shadow) {
        return lidc_type_of(unit, item);
    }
    element.is_array = false;
    type = lidc_alloc(unit, sizeof(*type));
    *type = (LidcType) WORD(LID_SHADOW, 8);
    type->target = lidc_table_of(unit, &element, shadow);
    if (!type->target) {
        return NULL;
    }
    type->callbacks = 1;
    type->has_shadow_fields = true;
    type->depth = type->target->depth;
    return type;
}

static bool add_field(LidcUnit *unit, LidcType *type, const LidcItem *item)
{
    const LidcType *member = field_type(unit, item);
    int64_t count = item->is_array ? item->elements : 1;
    uint32_t offset;

    if (!member) {
        return false;
    }
    if (member->kind == LID_VOID || member->kind == LID_VA_LIST) {
        return lidc_error(&unit->log, item->spec.span,
                          "a field cannot have type '%s'", item->spec.name);
    }
    if (!count) {
        return lidc_error(&unit->log, item->name.span,
                          "an array in a struct needs a size of 1 or more");
    }
    offset = type->is_union ? 0 : align_up(type->size, member->align);
    if (offset + count * member->size > LID_MAX_STRUCT_BYTES) {
        return lidc_error(&unit->log, item->name.span, "a struct has from 1 to "
                          "%d bytes", LID_MAX_STRUCT_BYTES);
    }

    for (uint32_t i = 0; i < count && offset + i * member->size < 16; i++) {
        type->integer_bytes |= (uint32_t)member->integer_bytes
                               << (offset + i * member->size);
    }
    type->float_size = !type->field_count ||
                       type->float_size == member->float_size
                       ? member->float_size : 0;
    type->size = MAX(type->size, offset + count * member->size);
    type->align = MAX(type->align, member->align);
    type->depth = MAX(type->depth, member->depth + 1);
    /* Which member of a union is in use cannot be known. */
    type->callbacks += type->is_union ? 0 : count * member->callbacks;
    type->has_shadow_fields |= member->has_shadow_fields;
    type->fields[type->field_count++] = (LidcField) { member, offset, count };
    return true;
}

static LidcType *struct_type(LidcUnit *unit, const LidcDeclaration *declaration)
{
    LidcList items = declaration->items;
    bool valid = true;
    LidcType *type;

    if (items.count < 1 || items.count > LIDC_MAX_FIELDS) {
        lidc_error(&unit->log, declaration->name.span,
                   "a struct has from 1 to %d fields", LIDC_MAX_FIELDS);
        return NULL;
    }
    type = lidc_alloc(unit, sizeof(*type));
    type->kind = LID_AGGREGATE;
    type->is_union = declaration->kind == LIDC_DECLARE_UNION;
    type->fields = lidc_alloc(unit, items.count * sizeof(LidcField));
    LIDC_FOREACH(LidcItem, item, items) {
        valid &= add_field(unit, type, item);
    }
    if (!valid || !check_depth(unit, type, declaration->name.span)) {
        return NULL;
    }
    type->size = align_up(type->size, type->align);
    return type;
}

void lidc_define_struct(LidcUnit *unit, const LidcDeclaration *declaration)
{
    define(unit, unit->structs, declaration->name,
           struct_type(unit, declaration));
}
