/*
 * The syntax tree: one declaration, as it was written
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_FRONT_SYNTAX_H
#define LIDC_FRONT_SYNTAX_H

#include "lidc/front/source.h"

#define LIDC_MAX_NAME_BYTES 1024

typedef struct LidcUnit LidcUnit;

typedef struct LidcName {
    const char *text;           /* NULL if it was left out */
    LidcSpan span;
} LidcName;

/* Every node that can be in a list starts with its link. */
typedef struct LidcList {
    void *first, *last;
    unsigned count;
} LidcList;

#define LIDC_FOREACH(NodeType, node, list) \
    for (const NodeType *node = (list).first; node; node = node->next)

typedef enum LidcArgumentKind {
    LIDC_ARGUMENT_NONE,
    LIDC_ARGUMENT_NAME,
    LIDC_ARGUMENT_STRING,
    LIDC_ARGUMENT_NUMBER,
    LIDC_ARGUMENT_COMPARISON,   /* name == number */
} LidcArgumentKind;

typedef struct LidcAttribute {
    struct LidcAttribute *next;
    LidcName name;
    LidcArgumentKind kind;
    LidcName argument;
    int64_t number;
} LidcAttribute;

typedef enum LidcSpecKind {
    LIDC_SPEC_NAME,             /* si32, row_fn */
    LIDC_SPEC_TAG,              /* struct point, or a bare struct */
    LIDC_SPEC_SIZED,            /* struct(16) */
} LidcSpecKind;

typedef struct LidcSpec {
    LidcSpecKind kind;
    const char *name;
    int64_t size;
    bool is_const;
    LidcSpan span;
} LidcSpec;

typedef struct LidcPointers {
    unsigned count;
    bool is_const;              /* the outermost pointer */
    bool inner_is_const;        /* the pointer that it points to */
} LidcPointers;

/* Something with a type: a function, parameter, field or variable. */
typedef struct LidcItem {
    struct LidcItem *next;
    LidcList attributes;
    LidcSpec spec;
    LidcPointers pointers;
    LidcName name;
    const char *version;
    bool is_array;
    int64_t elements;           /* 0 if not given; saturates */
    bool is_function;           /* @spec and @pointers give its result */
    bool is_variadic;
    LidcList params;
} LidcItem;

typedef enum LidcDeclarationKind {
    LIDC_DECLARE_LIBRARY,
    LIDC_DECLARE_INCLUDE,
    LIDC_DECLARE_STRUCT,
    LIDC_DECLARE_UNION,
    LIDC_DECLARE_CALLBACK,
    LIDC_DECLARE_VARIABLE,
    LIDC_DECLARE_FUNCTION,
    LIDC_DECLARE_ANNOTATION,
    LIDC_DECLARE_TRAIT,
    LIDC_DECLARE_VARIANT,
} LidcDeclarationKind;

typedef struct LidcDeclaration {
    LidcDeclarationKind kind;
    LidcList attributes;
    LidcName name;              /* of a library, file, struct or trait */
    LidcList items;
} LidcDeclaration;

/* Hands each declaration in @source to lidc_declare(). */
void lidc_parse(LidcUnit *unit, const LidcSource *source);

#endif
