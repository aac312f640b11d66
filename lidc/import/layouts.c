/*
 * Following a declaration's pointers to the memory that both sides will share
 *
 * Nothing converts that memory, so it must mean the same on both targets.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/format/format.h"
#include "lidc/import/import.h"

typedef struct Walk {
    ImportedSymbol *symbol;
    GHashTable *seen;           /* the spellings of structs */
    unsigned depth;             /* how many structs lie on the way here */
} Walk;

static void walk_type(Walk *walk, CXType type);

static bool survives_shuffle(CXType type, int *floats)
{
    *floats += type.kind == CXType_Float || type.kind == CXType_Double;
    return *floats <= LID_GUEST_FPRS && !import_is_va_list(type) &&
           type.kind != CXType_Record && type.kind != CXType_Complex &&
           (clang_Type_getSizeOf(type) == 4 || clang_Type_getSizeOf(type) == 8);
}

/* A function pointer in a struct is called without its types. */
static bool works_untyped(CXType function)
{
    CXType result = clang_getResultType(function);
    int floats = 0;

    for (int i = 0; i < clang_getNumArgTypes(function); i++) {
        if (!survives_shuffle(clang_getArgType(function, i), &floats)) {
            return false;
        }
    }
    return result.kind != CXType_Record && result.kind != CXType_Complex;
}

static void walk_record(Walk *walk, CXType record)
{
    g_autofree char *name = import_record_name(record);
    g_autoptr(GArray) fields = import_fields(record);
    GString *layout;

    /* The host's stdio never sees a guest's FILE. */
    if (!fields->len || !g_strcmp0(name, "_IO_FILE") ||
        !g_hash_table_add(walk->seen,
                          import_string(clang_getTypeSpelling(record)))) {
        return;
    }
    layout = g_string_new(name ?: "struct");
    g_string_append_printf(layout, ": %lld", clang_Type_getSizeOf(record));
    for (int i = 0; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        CXType type = clang_getCanonicalType(clang_getCursorType(field));
        CXType target = clang_getPointeeType(type);

        g_string_append_printf(layout, " %lld+%lld",
                               clang_Cursor_getOffsetOfField(field),
                               clang_Type_getSizeOf(type));
        /* Ask once, where the table changes hands. */
        if (!walk->depth && target.kind == CXType_FunctionProto &&
            !works_untyped(target)) {
            g_autofree char *label =
                import_string(clang_getCursorSpelling(field));

            import_doubt(walk->symbol, "the callback '%s' in '%s' does not "
                         "work untyped", label, name ?: "struct");
        }
    }
    g_ptr_array_add(walk->symbol->layouts, g_string_free(layout, false));
    walk->depth++;
    for (int i = 0; i < fields->len; i++) {
        walk_type(walk,
                  clang_getCursorType(g_array_index(fields, CXCursor, i)));
    }
    walk->depth--;
}

static void walk_type(Walk *walk, CXType type)
{
    type = clang_getCanonicalType(type);
    if (import_is_va_list(type)) {
        return;
    }
    switch (type.kind) {
    case CXType_LongDouble:
        import_doubt(walk->symbol, "'long double' differs between the targets");
        break;
    case CXType_Pointer:
        walk_type(walk, clang_getPointeeType(type));
        break;
    case CXType_Complex:
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        walk_type(walk, clang_getElementType(type));
        break;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        walk_type(walk, clang_getResultType(type));
        for (int i = 0; i < clang_getNumArgTypes(type); i++) {
            walk_type(walk, clang_getArgType(type, i));
        }
        break;
    case CXType_Record:
        walk_record(walk, type);
        break;
    default:
        break;
    }
}

void import_layouts(ImportedSymbol *symbol, CXType type)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal,
                                                       g_free, NULL);

    walk_type(&(Walk) { symbol, seen }, type);
}
