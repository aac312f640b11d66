/*
 * Spelling C declarations in LID
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/format/format.h"
#include "lidc/import/import.h"

/* All types here are canonical. @context names a type that has no name. */
static char *spell(ImportedSymbol *symbol, CXType type, const char *context);
static char *declare(ImportedSymbol *symbol, CXType type, const char *name,
                     const char *context);

static char *inexpressible(ImportedSymbol *symbol, CXType type, const char *why)
{
    g_autofree char *name = type.kind == CXType_Record
                            ? import_record_name(type)
                            : import_string(clang_getTypeSpelling(type));

    import_doubt(symbol, "'%s' %s", name ?: "struct", why);
    symbol->is_inexpressible = true;
    return g_strdup("void");
}

static const char *scalar_name(CXType type)
{
    switch (type.kind) {
    case CXType_Void:
        return "void";
    case CXType_Bool:
        return "ui1";
    /* Plain char is unsigned on AArch64, but has the same bits. */
    case CXType_Char_S:
    case CXType_Char_U:
    case CXType_SChar:
        return "si8";
    case CXType_UChar:
        return "ui8";
    case CXType_Short:
        return "si16";
    case CXType_UShort:
        return "ui16";
    case CXType_Int:
        return "si32";
    case CXType_UInt:
        return "ui32";
    case CXType_Long:
        return "sword";
    case CXType_ULong:
        return "uword";
    case CXType_LongLong:
        return "si64";
    case CXType_ULongLong:
        return "ui64";
    case CXType_Float:
        return "f32";
    case CXType_Double:
        return "f64";
    case CXType_Complex:
        type = clang_getElementType(type);
        return type.kind == CXType_Double ? "fcomplex" :
               type.kind == CXType_Float ? "fcomplex32" : NULL;
    case CXType_Enum:
        return scalar_name(clang_getCanonicalType(
            clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
    default:
        return NULL;
    }
}

static bool is_array(CXType type)
{
    return clang_getArrayElementType(type).kind != CXType_Invalid;
}

/*
 * Libraries cast "void (*)(void)" to whatever they need, so it is no guide to
 * the real signature.
 */
static bool is_callback(CXType type)
{
    CXType function = clang_getPointeeType(type);

    return function.kind == CXType_FunctionProto &&
           !clang_isFunctionTypeVariadic(function) &&
           (clang_getNumArgTypes(function) ||
            clang_getResultType(function).kind != CXType_Void);
}

/* Joins a type and what follows it, with no space after a star. */
static char *join(const char *type, const char *rest)
{
    return g_strconcat(type, !*rest || g_str_has_suffix(type, "*") ? "" : " ",
                       rest, NULL);
}

static char *qualified(const char *type, bool is_const)
{
    return !is_const ? g_strdup(type) :
           g_str_has_suffix(type, "*") ? join(type, "const")
                                       : join("const", type);
}

static bool is_const(CXType type)
{
    return clang_isConstQualifiedType(type) ||
           (is_array(type) && is_const(clang_getArrayElementType(type)));
}

static char *spell_pointer(ImportedSymbol *symbol, CXType target,
                           const char *context)
{
    bool target_is_const = is_const(target);
    g_autofree char *plain = NULL;
    g_autofree char *type = NULL;

    if (import_is_va_list(target)) {
        import_doubt(symbol, "a va_list behind a pointer is not converted");
    }
    while (is_array(target)) {
        target = clang_getArrayElementType(target);
    }
    if (target.kind == CXType_Pointer && !is_callback(target)) {
        plain = spell(symbol, target, context);
    } else {
        plain = g_strdup(target.kind == CXType_Pointer
                         ? "void *" : scalar_name(target) ?: "void");
    }
    type = qualified(plain, target_is_const);
    return join(type, "*");
}

static char *spell_parameter(ImportedSymbol *symbol, CXType type,
                             const char *name, const char *context)
{
    CXType target = clang_getPointeeType(type);

    if (import_is_va_list(type)) {
        return join("va_list", name);
    }
    if (is_callback(target) && !is_const(target)) {
        g_autofree char *callback = spell(symbol, target, context);

        return g_strdup_printf("[out] %s *%s", callback, name);
    }
    return declare(symbol, type, name, context);
}

/* @cursor supplies the names, unless it is null. */
static char *spell_parameters(ImportedSymbol *symbol, CXType function,
                              CXCursor cursor, const char *context)
{
    GString *text = g_string_new(NULL);
    int count = clang_getNumArgTypes(function);

    if (count > LID_MAX_PARAMS) {
        import_doubt(symbol, "it has over %d parameters", LID_MAX_PARAMS);
        symbol->is_inexpressible = true;
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *name = import_string(
            clang_getCursorSpelling(clang_Cursor_getArgument(cursor, i)));
        g_autofree char *inner = g_strdup_printf("%s_arg%d", context, i + 1);
        g_autofree char *parameter = spell_parameter(
            symbol, clang_getArgType(function, i), name, inner);

        g_string_append_printf(text, "%s%s", i ? ", " : "", parameter);
    }
    if (function.kind == CXType_FunctionProto &&
        clang_isFunctionTypeVariadic(function)) {
        g_string_append(text, ", ...");
    }
    return g_string_free(text, false);
}

static char *spell_function(ImportedSymbol *symbol, CXType function,
                            CXCursor cursor, const char *name,
                            const char *context)
{
    g_autofree char *inner = g_strconcat(context, "_result", NULL);
    g_autofree char *result = spell(symbol, clang_getResultType(function),
                                    inner);
    g_autofree char *head = join(result, name);
    g_autofree char *parameters = spell_parameters(symbol, function, cursor,
                                                   context);

    return g_strdup_printf("%s(%s)", head, parameters);
}

static void define(ImportedSymbol *symbol, char *definition)
{
    if (g_ptr_array_find_with_equal_func(symbol->definitions, definition,
                                         g_str_equal, NULL)) {
        g_free(definition);
    } else {
        g_ptr_array_add(symbol->definitions, definition);
    }
}

/* Whether LID, which knows no packing or alignment, finds the same layout. */
static bool has_plain_layout(CXType record, const GArray *fields, bool is_union)
{
    long long size = 0, align = 1;

    for (int i = 0; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        CXType type = clang_getCanonicalType(clang_getCursorType(field));
        long long field_align = clang_Type_getAlignOf(type);
        long long offset;

        if (clang_Cursor_isBitField(field) || clang_Type_getSizeOf(type) < 1) {
            return false;
        }
        offset = is_union ? 0 : (size + field_align - 1) & -field_align;
        if (clang_Cursor_getOffsetOfField(field) != offset * 8) {
            return false;
        }
        size = MAX(size, offset + clang_Type_getSizeOf(type));
        align = MAX(align, field_align);
    }
    return size && clang_Type_getAlignOf(record) == align &&
           clang_Type_getSizeOf(record) == ((size + align - 1) & -align);
}

static char *spell_record(ImportedSymbol *symbol, CXType record,
                          const char *context)
{
    bool is_union = clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
    g_autofree char *name = import_record_name(record) ?: g_strdup(context);
    g_autoptr(GArray) fields = import_fields(record);
    GString *text;
    char *type;

    if (!has_plain_layout(record, fields, is_union)) {
        return inexpressible(symbol, record, "is passed by value, and is "
                             "packed, over-aligned, empty or has bit-fields");
    }
    if (clang_Type_getSizeOf(record) > LID_MAX_STACK_BYTES) {
        return inexpressible(symbol, record, "is too large to pass by value");
    }
    type = join(is_union ? "union" : "struct", name);
    text = g_string_new(type);
    g_string_append(text, " {");
    for (int i = 0; i < fields->len; i++) {
        CXCursor cursor = g_array_index(fields, CXCursor, i);
        CXType member = clang_getCanonicalType(clang_getCursorType(cursor));
        g_autofree char *label = import_string(clang_getCursorSpelling(cursor));
        g_autofree char *inner = g_strdup_printf("%s_field%d", name, i + 1);
        g_autofree char *field = NULL;

        /* Nothing converts these, and their types may lead back here. */
        if (is_callback(member)) {
            field = join("void *", label);
        } else {
            field = declare(symbol, member, *label ? label : inner, inner);
        }
        g_string_append_printf(text, " %s;", field);
    }
    g_string_append(text, " };");
    define(symbol, g_string_free(text, false));
    return type;
}

static char *spell(ImportedSymbol *symbol, CXType type, const char *context)
{
    if (scalar_name(type)) {
        return g_strdup(scalar_name(type));
    }
    if (is_callback(type)) {
        g_autofree char *prototype = spell_function(
            symbol, clang_getPointeeType(type), clang_getNullCursor(), context,
            context);

        define(symbol, g_strdup_printf("callback %s;", prototype));
        return g_strdup(context);
    }
    if (type.kind == CXType_Pointer) {
        return spell_pointer(symbol, clang_getPointeeType(type), context);
    }
    if (type.kind == CXType_Record && !import_is_va_list(type)) {
        return spell_record(symbol, type, context);
    }
    return inexpressible(symbol, type, "cannot be passed");
}

static char *declare(ImportedSymbol *symbol, CXType type, const char *name,
                     const char *context)
{
    g_autofree char *declarator = NULL;
    g_autofree char *spelling = NULL;

    if (is_callback(type)) {
        declarator = g_strdup_printf("(*%s)", name);
        return spell_function(symbol, clang_getPointeeType(type),
                              clang_getNullCursor(), declarator, context);
    }
    if (is_array(type)) {
        CXType element = clang_getArrayElementType(type);

        declarator = g_strdup_printf("%s[%lld]", name,
                                     clang_getArraySize(type));
        return is_callback(element)
               ? join("void *", declarator)
               : declare(symbol, element, declarator, context);
    }
    spelling = spell(symbol, type, context);
    return join(spelling, name);
}

/* Only whether a variable is const matters, so what has parts is bytes. */
static char *spell_variable(ImportedSymbol *symbol, CXType type)
{
    bool is_pointer = type.kind == CXType_Pointer;
    g_autofree char *plain =
        is_pointer ? spell_pointer(symbol, clang_getPointeeType(type), "")
                   : g_strdup(scalar_name(type) ?: "ui8");
    g_autofree char *spelling = qualified(plain, is_const(type));
    g_autofree char *head = join(spelling, symbol->name);

    return g_strconcat("variable ", head,
                       is_pointer || scalar_name(type) ? "" : "[]", NULL);
}

void import_declaration(ImportedSymbol *symbol, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    g_autofree char *text = NULL;

    if (cursor.kind == CXCursor_VarDecl) {
        text = spell_variable(symbol, type);
        if (clang_getCursorTLSKind(cursor) != CXTLS_None) {
            import_doubt(symbol, "a thread-local variable cannot be shared");
        }
    } else {
        text = spell_function(symbol, type, cursor, symbol->name, symbol->name);
        symbol->parameters = spell_parameters(symbol, type,
                                              clang_getNullCursor(),
                                              symbol->name);
        if (type.kind == CXType_FunctionNoProto) {
            import_doubt(symbol, "its parameters are not declared");
        } else {
            symbol->is_variadic = clang_isFunctionTypeVariadic(type);
        }
    }
    g_string_assign(symbol->text, text);
}
