/*
 * What a LID and its includes describe, once it is checked
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_FRONT_UNIT_H
#define LIDC_FRONT_UNIT_H

#include "lid/format/format.h"
#include "lidc/front/attributes.h"
#include "lidc/front/syntax.h"

#define LIDC_MAX_INCLUDES 1024
#define LIDC_MAX_INCLUDE_DEPTH 32
#define LIDC_MAX_LIBRARIES 256
#define LIDC_MAX_TRAITS 64              /* of one library */
#define LIDC_MAX_VARIANTS 16
#define LIDC_MAX_FIELDS 4096
#define LIDC_MAX_SHADOW_SLOTS 65536     /* over all [shadow] parameters */

typedef struct LidcLibrary LidcLibrary;
typedef struct LidcSignature LidcSignature;
typedef struct LidcType LidcType;

typedef struct LidcField {
    const LidcType *type;
    uint32_t offset;
    uint32_t count;
} LidcField;

struct LidcType {
    LidKind kind;
    uint32_t size;
    uint8_t align;
    uint8_t float_size;         /* as in LidValue */
    uint16_t integer_bytes;     /* which of its first 16 hold no float */
    unsigned depth;
    unsigned callbacks;         /* that a shadow of it would convert */
    bool has_shadow_fields;
    bool is_union;
    const LidcType *target;     /* of a [shadow] field */
    const LidcSignature *signature;
    LidcField *fields;
    unsigned field_count;
    LidcSpan span;              /* of its definition */
    const LidcLibrary *library; /* under which it was defined */
};

typedef struct LidcValue {
    LidValue stored;            /* but for a @ref to a stub or shadow */
    const LidcType *type;       /* for a shadow or an output, the target */
    LidcName name;
} LidcValue;

struct LidcSignature {
    LidStub stored;             /* but for first_value */
    unsigned depth;
    LidcValue values[];         /* the result, then the parameters */
};

typedef struct LidcCase {
    struct LidcCase *next;
    int64_t value;
    uint32_t param;
    const LidcSignature *signature;
} LidcCase;

typedef struct LidcSymbol {
    LidcName name;
    const char *version;
    uint32_t flags;
    const LidcSignature *signature;
    bool is_broken;             /* its prototype had an error */
    const char *via;
    LidcName doubt;             /* from [review] */
    LidcList cases;
} LidcSymbol;

typedef struct LidcTerm {
    struct LidcTerm *next;
    LidTermKind kind;
    LidcName text;
    int64_t number;
} LidcTerm;

typedef struct LidcTrait {
    struct LidcTrait *next;
    LidcName name;
    LidcList terms;
} LidcTrait;

typedef struct LidcVariant {
    struct LidcVariant *next;
    LidcName soname;
    const char *prefix, *suffix, *package;
    bool is_ilp64;
} LidcVariant;

struct LidcLibrary {
    LidcName soname;
    uint32_t flags;
    const char *group;
    const char *package;
    LidcName version_function;
    GPtrArray *symbols;
    GHashTable *by_name;        /* "name" or "name@version" */
    LidcList traits;
    LidcList variants;
};

struct LidcUnit {
    LidcLog log;
    char *const *include_dirs;
    GPtrArray *sources;
    size_t source_bytes;
    const char *including[LIDC_MAX_INCLUDE_DEPTH + 1];  /* real paths */
    unsigned include_depth;
    GStringChunk *names;
    GPtrArray *blocks;          /* freed with the unit */
    GHashTable *callbacks;
    GHashTable *structs;
    unsigned shadow_slots;
    GPtrArray *libraries;
    LidcLibrary *library;       /* the one being described */
};

/* compile.c */
void *lidc_alloc(LidcUnit *unit, size_t size);
void lidc_append(LidcList *list, void *node);
void lidc_include(LidcUnit *unit, LidcName file);

/* declare.c */
void lidc_declare(LidcUnit *unit, const LidcDeclaration *declaration);
void lidc_finish(LidcUnit *unit, const LidcSource *source);
LidcLibrary *lidc_add_library(LidcUnit *unit, LidcName soname);
void lidc_library_free(LidcLibrary *library);

/* traits.c */
void lidc_declare_trait(LidcUnit *unit, const LidcDeclaration *declaration,
                        const LidcAttributes *attributes);

/* variants.c: one that changes the symbols becomes a library at the end. */
void lidc_declare_variant(LidcUnit *unit, LidcName soname,
                          const LidcAttributes *attributes);
void lidc_expand_variants(LidcUnit *unit, const LidcLibrary *library);

static inline bool lidc_is_alias(const LidcVariant *variant)
{
    return !variant->prefix && !variant->suffix && !variant->is_ilp64;
}

/* types.c: these return NULL after an error. */
const LidcType *lidc_type_of(LidcUnit *unit, const LidcItem *item);
const LidcType *lidc_target_of(LidcUnit *unit, const LidcItem *item);
const LidcType *lidc_result_of(LidcUnit *unit, const LidcItem *function);
const LidcType *lidc_table_of(LidcUnit *unit, const LidcItem *item,
                              const LidcAttribute *attribute);
void lidc_define_struct(LidcUnit *unit, const LidcDeclaration *declaration);
void lidc_define_callback(LidcUnit *unit, const LidcItem *item,
                          const LidcAttributes *attributes);

/* signature.c: @attributes may describe the result. */
const LidcSignature *lidc_signature_of(LidcUnit *unit, const LidcItem *function,
                                       const LidcAttributes *attributes);
int lidc_find_integer_param(LidcUnit *unit, const LidcSignature *signature,
                            LidcName name);

/* x86_64.c: gives each value its places in the guest. */
void lidc_classify(LidcSignature *signature);

/* writer.c */
GBytes *lidc_write(const LidcUnit *unit);

static inline bool lidc_is_integer(const LidValue *value)
{
    return value->kind == LID_SIGNED || value->kind == LID_UNSIGNED;
}

#endif
