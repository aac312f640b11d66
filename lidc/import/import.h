/*
 * Reading C headers for one target, and spelling their types in LID
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_IMPORT_H
#define LIDC_IMPORT_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

/* A function or variable, as one target's compiler sees it. */
typedef struct ImportedSymbol {
    char *name;
    GString *text;              /* its declaration, less the semicolon */
    GPtrArray *definitions;     /* of the types that it needs first */
    GPtrArray *layouts;         /* "name: layout" of the structs it reaches */
    char *doubt;                /* why it needs a decision */
    bool is_inexpressible;      /* @text is not to be used */
    char *parameters;           /* their types alone */
    bool is_variadic;
    bool is_wanted;             /* a header that the user named declares it */
} ImportedSymbol;

/* types.c */
void import_declaration(ImportedSymbol *symbol, CXCursor cursor);

/* layouts.c: fills in @layouts, and may set @doubt. */
void import_layouts(ImportedSymbol *symbol, CXType type);

/* headers.c: returns the symbols by name, or NULL and sets *@errors. */
GHashTable *import_headers(const char *target, char *const *headers,
                           char *const *arguments, char *const *more_arguments,
                           char **errors);

/* Keeps the first doubt only. */
void import_doubt(ImportedSymbol *symbol, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

char *import_string(CXString string);
bool import_is_va_list(CXType type);
GArray *import_fields(CXType record);   /* CXCursor */

/* Returns a C identifier, or NULL if the struct has no name. */
char *import_record_name(CXType record);

#endif
