/*
 * Checking libraries and the symbols in them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/unit.h"

static const uint32_t library_flags[LIDC_ATTRIBUTE_COUNT] = {
    [LIDC_STATEFUL] = LID_LIBRARY_STATEFUL,
    [LIDC_STATELESS] = LID_LIBRARY_STATELESS,
    [LIDC_OPT_IN] = LID_LIBRARY_OPT_IN,
    [LIDC_OWN_THREADS] = LID_LIBRARY_OWN_THREADS,
};

static const uint32_t symbol_flags[LIDC_ATTRIBUTE_COUNT] = {
    [LIDC_GUEST] = LID_SYMBOL_GUEST,
    [LIDC_UNSUPPORTED] = LID_SYMBOL_UNSUPPORTED,
    [LIDC_VETO] = LID_SYMBOL_UNSUPPORTED | LID_SYMBOL_VETO,
    [LIDC_LEAF] = LID_SYMBOL_LEAF,
    [LIDC_PURE] = LID_SYMBOL_LEAF | LID_SYMBOL_PURE,
    [LIDC_EXACT] = LID_SYMBOL_LEAF | LID_SYMBOL_PURE | LID_SYMBOL_EXACT,
    [LIDC_EXP_TIES] = LID_SYMBOL_EXP_TIES,
};

static uint32_t flags_of(const LidcAttributes *attributes,
                         const uint32_t *meanings)
{
    uint32_t flags = 0;

    for (int id = 0; id < LIDC_ATTRIBUTE_COUNT; id++) {
        flags |= attributes->get[id] ? meanings[id] : 0;
    }
    return flags;
}

static LidcName argument_of(const LidcAttributes *attributes,
                            LidcAttributeId id)
{
    return attributes->get[id] ? attributes->get[id]->argument : (LidcName) { };
}

/* Describing a thing again needs [override], and [override] needs the thing. */
static bool check_override(LidcUnit *unit, LidcName name, const LidcName *old,
                           const LidcAttributes *attributes)
{
    if (old && !attributes->get[LIDC_OVERRIDE]) {
        lidc_error(&unit->log, name.span, "'%s' is already described; add "
                   "[override] to replace that", name.text);
        lidc_note(&unit->log, old->span, "it was described here");
        return false;
    }
    return old || !attributes->get[LIDC_OVERRIDE] ||
           lidc_error(&unit->log, name.span, "there is no earlier '%s' to "
                      "override", name.text);
}

void lidc_library_free(LidcLibrary *library)
{
    g_ptr_array_unref(library->symbols);
    g_hash_table_unref(library->by_name);
    g_free(library);
}

LidcLibrary *lidc_add_library(LidcUnit *unit, LidcName soname)
{
    LidcLibrary *library = g_new0(LidcLibrary, 1);

    library->soname = soname;
    library->symbols = g_ptr_array_new();
    library->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                             NULL);
    g_ptr_array_add(unit->libraries, library);
    return library;
}

static void declare_library(LidcUnit *unit, LidcName soname,
                            const LidcAttributes *attributes)
{
    LidcLibrary *library = NULL;

    if (!*soname.text || strchr(soname.text, '/')) {
        lidc_error(&unit->log, soname.span, "name a library by its soname, "
                   "such as \"libz.so.1\", with no directory");
    }
    for (int i = 0; i < unit->libraries->len; i++) {
        LidcLibrary *other = unit->libraries->pdata[i];

        if (!g_strcmp0(other->soname.text, soname.text)) {
            library = other;
        }
    }
    check_override(unit, soname, library ? &library->soname : NULL, attributes);
    if (!library && unit->libraries->len == LIDC_MAX_LIBRARIES) {
        lidc_error(&unit->log, soname.span, "a LID is limited to %d libraries",
                   LIDC_MAX_LIBRARIES);
        unit->log.stopped = true;
        return;
    }
    unit->library = library = library ?: lidc_add_library(unit, soname);
    library->flags = flags_of(attributes, library_flags);
    library->group = argument_of(attributes, LIDC_GROUP).text ?: soname.text;
    library->package = argument_of(attributes, LIDC_PACKAGE).text;
    library->version_function = argument_of(attributes, LIDC_VERSION);
}

static char *key_of(const LidcItem *item)
{
    return g_strjoin("@", item->name.text, item->version, NULL);
}

static LidcSymbol *find_symbol(LidcUnit *unit, const LidcItem *item)
{
    g_autofree char *key = key_of(item);

    if (!unit->library) {
        lidc_error(&unit->log, item->name.span, "'%s' belongs to no library; "
                   "start with 'library \"libname.so.1\";'", item->name.text);
        unit->library = lidc_add_library(unit, (LidcName) { });
    }
    return g_hash_table_lookup(unit->library->by_name, key);
}

/* Returns a blank symbol for @item, or NULL after an error. */
static LidcSymbol *add_symbol(LidcUnit *unit, const LidcItem *item,
                              const LidcAttributes *attributes)
{
    LidcSymbol *symbol = find_symbol(unit, item);

    if (!check_override(unit, item->name, symbol ? &symbol->name : NULL,
                        attributes)) {
        return NULL;
    }
    if (!symbol) {
        symbol = lidc_alloc(unit, sizeof(*symbol));
        g_ptr_array_add(unit->library->symbols, symbol);
        g_hash_table_insert(unit->library->by_name, key_of(item), symbol);
    }
    *symbol = (LidcSymbol) { .name = item->name, .version = item->version };
    return symbol;
}

/* The runtime must be able to judge every result, and to throw it away. */
static bool can_be_exact(const LidcSignature *signature)
{
    LidKind result = signature->values[0].stored.kind;
    bool gives_float = result == LID_FLOAT;

    for (int i = 1; i <= signature->stored.param_count; i++) {
        const LidValue *value = &signature->values[i].stored;

        if (value->flags & LID_VALUE_OUT) {
            gives_float |= result == LID_VOID && value->float_size;
        } else if (value->kind != LID_FLOAT && !lidc_is_integer(value)) {
            return false;
        }
    }
    return gives_float && !signature->stored.stack_size &&
           !(signature->stored.flags & LID_STUB_VARIADIC);
}

static void annotate(LidcUnit *unit, LidcSymbol *symbol, LidcName name,
                     const LidcAttributes *attributes)
{
    uint32_t flags = flags_of(attributes, symbol_flags);
    const char *via = argument_of(attributes, LIDC_VIA).text;
    bool is_variable = symbol->flags & LID_SYMBOL_VARIABLE;
    bool is_guest_on_arm = attributes->get[LIDC_GUEST_ON_ARM] ||
                           symbol->flags & LID_SYMBOL_GUEST_ON_ARM;

    symbol->doubt = argument_of(attributes, LIDC_REVIEW);
    if (is_variable && (via || is_guest_on_arm || flags & ~LID_SYMBOL_GUEST)) {
        lidc_error(&unit->log, name.span, "'%s' is a variable, not a function",
                   name.text);
        return;
    }
    if (flags & LID_SYMBOL_EXP_TIES && !(flags & LID_SYMBOL_EXACT)) {
        lidc_error(&unit->log, name.span, "[exp_ties] needs [exact]");
        return;
    }
    if (flags & LID_SYMBOL_GUEST) {
        flags &= ~LID_SYMBOL_UNSUPPORTED;
    }
    if (flags) {
        symbol->flags = flags | (symbol->flags & LID_SYMBOL_VARIABLE);
    }
    symbol->via = via ?: symbol->via;

    if (symbol->is_broken || is_variable ||
        symbol->flags & (LID_SYMBOL_GUEST | LID_SYMBOL_UNSUPPORTED)) {
        return;
    }
    symbol->flags |= is_guest_on_arm ? LID_SYMBOL_GUEST_ON_ARM : 0;
    if (!symbol->signature) {
        if (!symbol->doubt.text) {
            lidc_error(&unit->log, name.span, "'%s' has no prototype, so it "
                       "can only be [guest] or [unsupported]", name.text);
        }
    } else if (flags & LID_SYMBOL_EXACT && !can_be_exact(symbol->signature)) {
        lidc_error(&unit->log, name.span, "an [exact] function takes numbers "
                   "and [out] pointers in registers, and gives a float");
    } else if (flags & LID_SYMBOL_EXP_TIES &&
               symbol->signature->values[0].stored.size != 8) {
        lidc_error(&unit->log, name.span, "[exp_ties] needs an f64 result");
    }
}

static void declare_function(LidcUnit *unit, const LidcItem *item,
                             const LidcAttributes *attributes)
{
    const LidcSignature *signature = lidc_signature_of(unit, item, attributes);
    LidcSymbol *symbol = add_symbol(unit, item, attributes);

    if (symbol) {
        symbol->signature = signature;
        symbol->is_broken = !signature;
        annotate(unit, symbol, item->name, attributes);
    }
}

static void declare_variable(LidcUnit *unit, const LidcItem *item,
                             const LidcAttributes *attributes)
{
    bool is_const = item->pointers.count ? item->pointers.is_const
                                         : item->spec.is_const;
    /* The library knows its size, so a struct needs no definition. */
    bool is_struct = item->spec.kind == LIDC_SPEC_TAG;
    const LidcType *type = is_struct ? NULL : lidc_type_of(unit, item);
    LidcSymbol *symbol = add_symbol(unit, item, attributes);

    if (!symbol) {
        return;
    }
    symbol->flags = LID_SYMBOL_VARIABLE | (is_const ? LID_SYMBOL_GUEST : 0);
    annotate(unit, symbol, item->name, attributes);
    if (!attributes->get[LIDC_MIRROR] || (!type && !is_struct)) {
        return;
    }
    if (is_struct || !type->signature || is_const || item->is_array) {
        lidc_error(&unit->log, item->name.span, "a [mirror] variable holds "
                   "one callback, and is not const");
    } else {
        symbol->flags |= LID_SYMBOL_MIRROR;
        symbol->signature = type->signature;
    }
}

static void declare_annotation(LidcUnit *unit, LidcList items,
                               const LidcAttributes *attributes)
{
    LIDC_FOREACH(LidcItem, item, items) {
        annotate(unit, find_symbol(unit, item) ?:
                       add_symbol(unit, item, attributes),
                 item->name, attributes);
    }
}

static bool fits(const LidValue *value, int64_t number)
{
    int bits = value->size * 8;

    if (bits == 64) {
        return true;
    }
    return value->kind == LID_SIGNED
           ? number >= -(1ll << (bits - 1)) && number < 1ll << (bits - 1)
           : number >= 0 && number < 1ll << bits;
}

static bool is_same_argument(const LidcSignature *a, const LidcSignature *b,
                             int param)
{
    return param < a->stored.param_count &&
           !memcmp(&a->values[param + 1].stored, &b->values[param + 1].stored,
                   sizeof(LidValue));
}

static bool add_case(LidcUnit *unit, LidcSymbol *symbol,
                     const LidcSignature *signature, const LidcAttribute *when)
{
    int param = lidc_find_integer_param(unit, signature, when->argument);
    LidcSpan span = when->argument.span;
    LidcCase *added;

    if (param < 0) {
        return false;
    }
    if (!is_same_argument(symbol->signature, signature, param)) {
        return lidc_error(&unit->log, span, "'%s' must have the same type and "
                          "place as in the general prototype",
                          when->argument.text);
    }
    if (!fits(&signature->values[param + 1].stored, when->number)) {
        return lidc_error(&unit->log, span, "'%s' can never have this value",
                          when->argument.text);
    }
    LIDC_FOREACH(LidcCase, other, symbol->cases) {
        if (other->param == param && other->value == when->number) {
            return lidc_error(&unit->log, span,
                              "this case is already described");
        }
    }
    if (symbol->cases.count == LID_MAX_CASES) {
        return lidc_error(&unit->log, span, "a function is limited to %d cases",
                          LID_MAX_CASES);
    }
    added = lidc_alloc(unit, sizeof(*added));
    *added = (LidcCase) { NULL, when->number, param, signature };
    lidc_append(&symbol->cases, added);
    return true;
}

static void declare_case(LidcUnit *unit, const LidcItem *item, LidcList written,
                         const LidcAttributes *attributes)
{
    const LidcSignature *signature = lidc_signature_of(unit, item, attributes);
    LidcSymbol *symbol = find_symbol(unit, item);

    if (!signature || (symbol && symbol->is_broken)) {
        return;
    }
    if (!symbol || !symbol->signature) {
        lidc_error(&unit->log, item->name.span, "'%s' needs a general "
                   "prototype before its cases", item->name.text);
        return;
    }
    symbol->doubt.text = NULL;
    LIDC_FOREACH(LidcAttribute, attribute, written) {
        if (lidc_attribute_is(attribute, LIDC_WHEN) &&
            attribute->kind == LIDC_ARGUMENT_COMPARISON &&
            !add_case(unit, symbol, signature, attribute)) {
            return;
        }
    }
}

static LidcSite site_of(const LidcDeclaration *declaration)
{
    static const LidcSite sites[] = {
        [LIDC_DECLARE_LIBRARY] = LIDC_ON_LIBRARY,
        [LIDC_DECLARE_INCLUDE] = LIDC_ON_INCLUDE,
        [LIDC_DECLARE_STRUCT] = LIDC_ON_STRUCT,
        [LIDC_DECLARE_UNION] = LIDC_ON_STRUCT,
        [LIDC_DECLARE_CALLBACK] = LIDC_ON_CALLBACK,
        [LIDC_DECLARE_VARIABLE] = LIDC_ON_VARIABLE,
        [LIDC_DECLARE_FUNCTION] = LIDC_ON_FUNCTION,
        [LIDC_DECLARE_ANNOTATION] = LIDC_ON_NAMES,
        [LIDC_DECLARE_TRAIT] = LIDC_ON_TRAIT,
        [LIDC_DECLARE_VARIANT] = LIDC_ON_VARIANT,
    };

    if (declaration->kind == LIDC_DECLARE_FUNCTION) {
        LIDC_FOREACH(LidcAttribute, attribute, declaration->attributes) {
            if (lidc_attribute_is(attribute, LIDC_WHEN)) {
                return LIDC_ON_CASE;
            }
        }
    }
    return sites[declaration->kind];
}

void lidc_declare(LidcUnit *unit, const LidcDeclaration *declaration)
{
    LidcSite site = site_of(declaration);
    unsigned errors = unit->log.errors;
    LidcAttributes attributes =
        lidc_check_attributes(&unit->log, declaration->attributes, site);
    const LidcItem *item = declaration->items.first;

    switch (site) {
    case LIDC_ON_LIBRARY:
        declare_library(unit, declaration->name, &attributes);
        break;
    case LIDC_ON_INCLUDE:
        lidc_include(unit, declaration->name);
        break;
    case LIDC_ON_STRUCT:
        lidc_define_struct(unit, declaration);
        break;
    case LIDC_ON_CALLBACK:
        lidc_define_callback(unit, item, &attributes);
        break;
    case LIDC_ON_VARIABLE:
        declare_variable(unit, item, &attributes);
        break;
    case LIDC_ON_FUNCTION:
        declare_function(unit, item, &attributes);
        break;
    case LIDC_ON_CASE:
        declare_case(unit, item, declaration->attributes, &attributes);
        break;
    case LIDC_ON_NAMES:
        if (unit->log.errors == errors) {
            declare_annotation(unit, declaration->items, &attributes);
        }
        break;
    case LIDC_ON_TRAIT:
    case LIDC_ON_VARIANT:
        if (!unit->library) {
            lidc_error(&unit->log, declaration->name.span, "this belongs to no "
                       "library; start with 'library \"libname.so.1\";'");
        } else if (site == LIDC_ON_VARIANT) {
            lidc_declare_variant(unit, declaration->name, &attributes);
        } else if (unit->log.errors == errors) {
            lidc_declare_trait(unit, declaration, &attributes);
        }
        break;
    default:
        g_assert_not_reached();
    }
}

static bool gives_version(const LidcSignature *signature)
{
    const LidValue *result = &signature->values[0].stored;

    return !signature->stored.param_count &&
           (lidc_is_integer(result) || result->kind == LID_POINTER);
}

static void check_version_function(LidcUnit *unit, LidcLibrary *library)
{
    LidcName name = library->version_function;
    const LidcSymbol *symbol = g_hash_table_lookup(library->by_name, name.text);
    const LidcSignature *signature = symbol ? symbol->signature : NULL;

    if (!symbol) {
        /* It returns a constant, so the guest's copy will do. */
        unit->library = library;
        add_symbol(unit, &(LidcItem) { .name = name },
                   &(LidcAttributes) { })->flags = LID_SYMBOL_GUEST;
    } else if (symbol->flags & LID_SYMBOL_VARIABLE || symbol->doubt.text ||
               (signature && !gives_version(signature))) {
        lidc_error(&unit->log, name.span, "'%s' must be a function that takes "
                   "nothing and gives an integer or string", name.text);
    }
}

/* Where the twin is described, it must take what the runtime will pass. */
static void check_via(LidcUnit *unit, const LidcLibrary *library,
                      const LidcSymbol *symbol)
{
    const LidcSymbol *twin = g_hash_table_lookup(library->by_name, symbol->via);
    const LidcSignature *ours = symbol->signature;
    bool is_variadic, matches;
    int count;

    if (!ours || !twin || !twin->signature) {
        return;
    }
    count = ours->stored.param_count;
    is_variadic = ours->stored.flags & LID_STUB_VARIADIC;
    matches = twin->signature->stored.param_count == count + is_variadic &&
              (!is_variadic ||
               twin->signature->values[count + 1].stored.kind == LID_VA_LIST);
    if (!matches) {
        lidc_error(&unit->log, symbol->name.span, "'%s' must take the "
                   "parameters of '%s'%s", symbol->via, symbol->name.text,
                   is_variadic ? ", then a va_list" : "");
    }
}

static void finish_library(LidcUnit *unit, LidcLibrary *library)
{
    if (library->version_function.text) {
        check_version_function(unit, library);
    }
    for (int i = 0; i < library->symbols->len; i++) {
        const LidcSymbol *symbol = library->symbols->pdata[i];

        if (symbol->doubt.text) {
            lidc_warning(&unit->log, symbol->name.span, "'%s' is left out "
                         "until it is reviewed: %s", symbol->name.text,
                         symbol->doubt.text);
        } else if (symbol->via) {
            check_via(unit, library, symbol);
        }
    }
}

void lidc_finish(LidcUnit *unit, const LidcSource *source)
{
    if (!unit->libraries->len && !unit->log.errors) {
        lidc_error(&unit->log, (LidcSpan) { source }, "no library is "
                   "described; start with 'library \"libname.so.1\";'");
    }
    for (int i = 0; i < unit->libraries->len; i++) {
        finish_library(unit, unit->libraries->pdata[i]);
    }
    for (int i = 0; i < unit->libraries->len && !unit->log.errors; i++) {
        lidc_expand_variants(unit, unit->libraries->pdata[i]);
    }
}
