/*
 * Reading C headers with libclang
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/import/import.h"

#define MAX_ERRORS 10

typedef struct Reader {
    char *const *headers;
    GHashTable *symbols;
} Reader;

char *import_string(CXString string)
{
    char *copy = g_strdup(clang_getCString(string) ?: "");

    clang_disposeString(string);
    return copy;
}

void import_doubt(ImportedSymbol *symbol, const char *format, ...)
{
    va_list args;

    if (!symbol->doubt) {
        va_start(args, format);
        symbol->doubt = g_strdup_vprintf(format, args);
        va_end(args);
    }
}

static enum CXVisitorResult add_field(CXCursor field, void *fields)
{
    g_array_append_val(fields, field);
    return CXVisit_Continue;
}

GArray *import_fields(CXType record)
{
    GArray *fields = g_array_new(false, false, sizeof(CXCursor));

    clang_Type_visitFields(record, add_field, fields);
    return fields;
}

char *import_record_name(CXType record)
{
    CXType plain = clang_getCursorType(clang_getTypeDeclaration(record));
    g_autofree char *spelling = import_string(clang_getTypeSpelling(plain));
    const char *space = strrchr(spelling, ' ');

    /* An unnamed one is spelled with its place, in parentheses. */
    return strchr(spelling, '(') ? NULL
                                 : g_strdup(space ? space + 1 : spelling);
}

bool import_is_va_list(CXType type)
{
    CXType element = type.kind == CXType_Pointer
                     ? clang_getPointeeType(type)
                     : clang_getArrayElementType(type);
    bool is_indirect = element.kind != CXType_Invalid;
    CXType record = is_indirect ? element : type;
    g_autofree char *name = record.kind == CXType_Record
                            ? import_record_name(record) : NULL;

    /* It is an array of one struct on x86-64, and a struct on AArch64. */
    return !g_strcmp0(name, is_indirect ? "__va_list_tag" : "__va_list");
}

static void free_symbol(ImportedSymbol *symbol)
{
    g_string_free(symbol->text, true);
    g_ptr_array_unref(symbol->definitions);
    g_ptr_array_unref(symbol->layouts);
    g_free(symbol->parameters);
    g_free(symbol->doubt);
    g_free(symbol->name);
    g_free(symbol);
}

static bool is_wanted(const Reader *reader, CXCursor cursor)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    g_autofree char *path = NULL;
    CXFile file;

    if (!clang_Location_isInSystemHeader(location)) {
        return true;
    }
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    path = import_string(clang_getFileName(file));
    for (char *const *header = reader->headers; *header; header++) {
        g_autofree char *suffix = g_build_filename("/", *header, NULL);

        if (g_str_has_suffix(path, suffix)) {
            return true;
        }
    }
    return false;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent,
                                     void *opaque)
{
    Reader *reader = opaque;
    ImportedSymbol *symbol;
    char *name;

    if ((cursor.kind != CXCursor_FunctionDecl &&
         cursor.kind != CXCursor_VarDecl) ||
        clang_getCursorLinkage(cursor) != CXLinkage_External) {
        return CXChildVisit_Continue;
    }
    /* An asm label may give the symbol another name. */
    name = import_string(clang_Cursor_getMangling(cursor));
    symbol = g_hash_table_lookup(reader->symbols, name);
    if (symbol) {
        g_free(name);
    } else {
        symbol = g_new0(ImportedSymbol, 1);
        symbol->name = name;
        symbol->text = g_string_new(NULL);
        symbol->definitions = g_ptr_array_new_with_free_func(g_free);
        symbol->layouts = g_ptr_array_new_with_free_func(g_free);
        import_declaration(symbol, cursor);
        import_layouts(symbol, clang_getCursorType(cursor));
        g_hash_table_insert(reader->symbols, name, symbol);
    }
    symbol->is_wanted |= is_wanted(reader, cursor);
    return CXChildVisit_Continue;
}

static char *errors_in(CXTranslationUnit unit)
{
    GString *errors = g_string_new(NULL);
    int count = 0;

    for (int i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);

        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            count++ < MAX_ERRORS) {
            g_autofree char *text = import_string(clang_formatDiagnostic(
                diagnostic, clang_defaultDiagnosticDisplayOptions()));

            g_string_append_printf(errors, "%s\n", text);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return g_string_free(errors, !count);
}

static void add_all(GPtrArray *list, char *const *words)
{
    for (; words && *words; words++) {
        g_ptr_array_add(list, *words);
    }
}

GHashTable *import_headers(const char *target, char *const *headers,
                           char *const *arguments, char *const *more_arguments,
                           char **errors)
{
    /* Built-in declarations would replace those of a C library. */
    char *fixed[] = { "-target", (char *)target, "-w", "-fno-builtin", NULL };
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    struct CXUnsavedFile empty = { "lidc-import.c", "", 0 };
    CXIndex index = clang_createIndex(false, false);
    Reader reader = { headers };
    CXTranslationUnit unit;

    add_all(argv, fixed);
    add_all(argv, arguments);
    add_all(argv, more_arguments);
    for (; *headers; headers++) {
        g_ptr_array_add(argv, "-include");
        g_ptr_array_add(argv, *headers);
    }
    unit = clang_parseTranslationUnit(index, empty.Filename,
                                      (const char **)argv->pdata, argv->len,
                                      &empty, 1,
                                      CXTranslationUnit_SkipFunctionBodies);
    *errors = unit ? errors_in(unit)
                   : g_strdup("error: clang rejects these options\n");
    if (!*errors) {
        reader.symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                               (GDestroyNotify)free_symbol);
        clang_visitChildren(clang_getTranslationUnitCursor(unit), visit,
                            &reader);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return reader.symbols;
}
